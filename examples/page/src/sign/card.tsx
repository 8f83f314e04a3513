import type { ErrorCode } from 'leafsign';
import type { VNode } from 'preact';
import { pubFile } from '../board/key.js';
import { troubleMessage } from '../board/messages.js';
import type { Link } from '../board/session.js';
import { Button, DropZone, Form, TextField, Tick } from '../common/controls.js';
import { save } from '../common/download.js';
import type { Failure } from '../common/failure.js';
import { Banner, Card, Caution, type Message } from '../common/parts.js';
import { useStore } from '../common/store.js';
import { byteSize, count, namesOf, sentence, visible } from '../common/text.js';
import { failureMessage } from '../verify/messages.js';
import { VerdictDetails } from '../verify/release-facts.js';
import {
  amendMade,
  type Chosen,
  chooseFirmware,
  discard,
  isManifest,
  type Made,
  obstacle,
  setFields,
  sign,
  signing,
} from './state.js';

const UNSIGNED: Partial<Record<ErrorCode, readonly [headline: string, advice: string]>> = {
  MALFORMED_FIRMWARE: ['Malformed firmware', 'Mend the file, or tick the box to sign it byte for byte.'],
  IO_ERROR: ['Unreadable file', 'It may have changed on disk, so choose it again.'],
  INVALID_ARGUMENT: ['Check the fields', ''],
};

function refusalMessage(refusal: Failure): Message {
  const [headline, advice] = UNSIGNED[refusal.code ?? 'INVALID_ARGUMENT'] ?? [];
  return headline
    ? ['bad', headline, sentence(refusal.message), `Nothing was signed. ${advice}`]
    : troubleMessage(refusal);
}

function madeMessage({ chosen, key, verdict }: Made): Message {
  if (!verdict) return ['idle', 'Verifying'];
  if ('failure' in verdict) return failureMessage(verdict.failure);
  const signed = `${namesOf(chosen.firmware)} ${isManifest(chosen) ? 'were' : 'was'} signed at index ${count(key.nextIndex)}`;
  return ['good', 'Signed and verified', `${signed}${key.isDemo ? ', with a demo key' : ''}.`];
}

function ChosenFiles({ firmware, earlier }: Chosen): VNode {
  const [first] = firmware;
  const name =
    firmware.length > 1 ? namesOf(firmware) : first && `${visible(first.name)} (${byteSize(first.size)})`;
  const notes = [
    firmware.length > 1 && `One manifest will cover all ${count(firmware.length)} files.`,
    earlier && `The signature will join those in ${visible(earlier.name)}.`,
  ].filter(Boolean);
  return (
    <>
      <strong id="sign-file-name">{name ?? 'Drop the firmware here, or choose it'}</strong>{' '}
      {notes.join(' ') || 'Only a short statement with its hash goes to the board'}
    </>
  );
}

function saveMade({ file }: Made, as = file): void {
  save(as);
  amendMade(file, { isSaved: true });
}

/** Its file is named by its index, so that it is not taken for the signature of the present build. */
function Earlier({ made }: { made: Made }): VNode {
  const { chosen, key, file, isSaved } = made;
  const renamed = new File([file], file.name.replace(/(?=\.[^.]*$)/, `.index-${key.nextIndex}`));
  return (
    <div class="stack">
      <Caution lead={isSaved ? 'An earlier signature.' : 'An earlier signature, not yet downloaded.'}>
        It is for {namesOf(chosen.firmware)} as chosen then, at index {count(key.nextIndex)} of the key{' '}
        {key.id}.
      </Caution>
      <div class="actions">
        <Button look="small" onPress={() => saveMade(made, renamed)}>
          Save it
        </Button>
        <Button look="small" onPress={() => save(pubFile(key))}>
          Save its public key
        </Button>
        <Button look="small" onPress={() => discard(file)}>
          Discard it
        </Button>
      </div>
    </div>
  );
}

export function SignCard({ link }: { link: Link }): VNode {
  const state = useStore(signing);
  const { chosen, fields, refusal, made } = state;
  const current = made.find(({ isCurrent }) => isCurrent);
  const isSigning = link.phase === 'connected' && link.task === 'signing';
  const message = refusal
    ? refusalMessage(refusal)
    : current
      ? madeMessage(current)
      : isSigning && (['idle', 'Signing'] as const);
  const reason = obstacle(link, state);
  const text = (name: 'board' | 'role' | 'release' | 'counter', label: string): VNode => (
    <TextField
      id={`sign-${name}`}
      label={label}
      hint="optional"
      isNumber={name === 'counter'}
      value={fields[name]}
      onChange={(value) => setFields({ [name]: value })}
    />
  );
  const tick = (name: 'bytes' | 'sha512' | 'embed', label: string): VNode => (
    <Tick
      id={`sign-${name}`}
      label={label}
      value={fields[name]}
      onChange={(value) => setFields({ [name]: value })}
    />
  );
  return (
    <Card id="sign" title="Sign">
      <Form id="sign-form" look="stack" onSubmit={sign}>
        <DropZone id="sign-file" onFiles={chooseFirmware}>
          <ChosenFiles {...chosen} />
        </DropZone>
        <div class="fields">
          {text('board', 'For board')}
          {text('role', 'Role')}
          {text('release', 'Release')}
          {text('counter', 'Counter')}
        </div>
        <div class="ticks">
          {tick('bytes', 'Sign a HEX or S-record file byte for byte, not by its addresses and data')}
          {tick('sha512', 'Hash with SHA-512. Like a role, it needs a recent verifier')}
          {!isManifest(chosen) && tick('embed', 'Make one update file: the signature, and then the image')}
        </div>
        <div class="actions">
          <Button id="sign" look="primary" isOff={reason !== undefined}>
            Sign on the board
          </Button>
          <span id="sign-hint" class="hint">
            {reason ?? 'This spends one signature.'}
          </span>
        </div>
      </Form>
      <div id="signed" role="status">
        {message && <Banner of={message} />}
      </div>
      {current && refusal && (
        <p class="hint">The signature at index {count(current.key.nextIndex)} is still here.</p>
      )}
      {current && (
        <div id="signed-files" class="actions">
          <Button look="primary" onPress={() => saveMade(current)}>
            Download {visible(current.file.name)}
          </Button>
          <Button onPress={() => save(pubFile(current.key))}>Download {pubFile(current.key).name}</Button>
        </div>
      )}
      <div id="signed-facts" class="stack">
        {current?.verdict && <VerdictDetails check={current.check} verdict={current.verdict} />}
      </div>
      <div id="signed-earlier" class="stack">
        {made.map((one) => !one.isCurrent && <Earlier key={one.file} made={one} />)}
      </div>
    </Card>
  );
}
