// PkixPeer NAME...: for each NAME, checks NAME.crt, .csr, .p7s and .p7m against the file `fw`.
// Then writes the same four files with fresh keys, as bc-lms.*, bc-hss.*, bc-slh.* and bc-xmss.*.
import java.math.BigInteger;
import java.nio.file.*;
import java.security.*;
import java.util.*;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.*;
import org.bouncycastle.cms.*;
import org.bouncycastle.cms.jcajce.*;
import org.bouncycastle.jcajce.spec.LMSHSSKeyGenParameterSpec;
import org.bouncycastle.jcajce.spec.LMSKeyGenParameterSpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.jcajce.*;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.bouncycastle.pqc.jcajce.spec.XMSSParameterSpec;
import org.bouncycastle.pqc.jcajce.provider.BouncyCastlePQCProvider;

public class PkixPeer {
  static byte[] read(String name) throws Exception {
    return Files.readAllBytes(Path.of(name));
  }

  static byte[] readPem(String name) throws Exception {
    return Base64.getMimeDecoder().decode(new String(read(name)).replaceAll("-----.*", ""));
  }

  static boolean verifies(CMSSignedData data, X509CertificateHolder certificate) throws Exception {
    SignerInformation signer = data.getSignerInfos().iterator().next();
    try {
      return signer.getSID().match(certificate)
          && signer.verify(new JcaSimpleSignerInfoVerifierBuilder().setProvider("BC").build(certificate));
    } catch (CMSSignerDigestMismatchException changed) {
      return false;
    }
  }

  static void check(String name) throws Exception {
    boolean isXmss = name.startsWith("xmss");
    var verifiers = new JcaContentVerifierProviderBuilder().setProvider(isXmss ? "BCPQC" : "BC");
    var certificate = new X509CertificateHolder(readPem(name + ".crt"));
    var request = new PKCS10CertificationRequest(readPem(name + ".csr"));
    System.out.print(name + " " + certificate.isSignatureValid(verifiers.build(certificate.getSubjectPublicKeyInfo())));
    System.out.print(" " + request.isSignatureValid(verifiers.build(request.getSubjectPublicKeyInfo())));
    if (!isXmss) {
      System.out.print(" " + verifies(new CMSSignedData(read(name + ".p7m")), certificate));
      for (String content : List.of("fw", name + ".crt")) {
        var data = new CMSSignedData(new CMSProcessableByteArray(read(content)), read(name + ".p7s"));
        System.out.print(" " + verifies(data, certificate));
      }
    }
    System.out.println();
  }

  static void write(String name, String provider, String algorithm, String signing, java.security.spec.AlgorithmParameterSpec parameters)
      throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm, provider);
    if (parameters != null) generator.initialize(parameters, new SecureRandom());
    KeyPair pair = generator.generateKeyPair();
    var signers = new JcaContentSignerBuilder(signing).setProvider(provider);
    var subject = new X500Name("CN=" + name);
    var end = new Date(System.currentTimeMillis() + 86400000);
    var certificate = new JcaX509v3CertificateBuilder(subject, BigInteger.TEN, new Date(0), end, subject, pair.getPublic())
        .build(signers.build(pair.getPrivate()));
    Files.write(Path.of(name + ".crt"), certificate.getEncoded());
    var request = new JcaPKCS10CertificationRequestBuilder(subject, pair.getPublic()).build(signers.build(pair.getPrivate()));
    Files.write(Path.of(name + ".csr"), request.getEncoded());
    if (algorithm.equals("XMSS")) return;
    for (boolean isAttached : List.of(false, true)) {
      var cms = new CMSSignedDataGenerator();
      ContentSigner signer = signers.build(pair.getPrivate());
      var digests = new JcaDigestCalculatorProviderBuilder().setProvider("BC").build();
      var infos = new JcaSignerInfoGeneratorBuilder(digests).setContentDigest(new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256));
      cms.addSignerInfoGenerator(infos.build(signer, certificate));
      cms.addCertificate(certificate);
      var data = cms.generate(new CMSProcessableByteArray(read("fw")), isAttached);
      Files.write(Path.of(name + (isAttached ? ".p7m" : ".p7s")), data.getEncoded());
    }
  }

  public static void main(String[] names) throws Exception {
    Security.addProvider(new BouncyCastleProvider());
    Security.addProvider(new BouncyCastlePQCProvider());
    for (String name : names) check(name);
    var level = LMSKeyGenParameterSpec.fromNames("lms-sha256-n32-h5", "sha256-n32-w4");
    write("bc-lms", "BC", "LMS", "LMS", level);
    write("bc-hss", "BC", "LMS", "LMS", new LMSHSSKeyGenParameterSpec(level, level));
    write("bc-slh", "BC", "SLH-DSA-SHA2-128F", "SLH-DSA-SHA2-128F", null);
    write("bc-xmss", "BCPQC", "XMSS", "XMSS", new XMSSParameterSpec(10, XMSSParameterSpec.SHA256));
  }
}
