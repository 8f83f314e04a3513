/* A job of bench/mcu/job.h on a bare verifier, which for SLH-DSA is the internal interface. */
#include "job.h"
#include "leafsign_verify.h"

int verify(const job *it) {
  uint64_t workspace[LS_WORKSPACE_BYTES / 8];
  ls_source source = {it->signature.data, it->signature.bytes, NULL, 0};
  const ls_release_scheme *scheme = ls_successor_schemes;
  while (scheme->code[0] != it->scheme.data[0]) scheme++;
  const ls_verifier *verifier = scheme->verifier;
  const ls_status status =
      verifier->begin(workspace, it->scheme.data, it->key.data, (size_t)it->key.bytes, &source);
  if (status != LS_OK) return status;
  verifier->update(workspace, it->message.data, (size_t)it->message.bytes);
  return verifier->finish(workspace);
}

#ifdef __AVR__
uint8_t memory[4096];

int main(void) { return 0; }
#endif
