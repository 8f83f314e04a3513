import type { VNode } from 'preact';
import { Button, DropZone, FileButton, TextField } from '../common/controls.js';
import { Card, Caution, code } from '../common/parts.js';
import { byteSize, count, visible } from '../common/text.js';
import { type GivenFiles, settled } from './given-files.js';
import type { Role } from './sort-files.js';
import {
  changeFiles,
  clear,
  type Fields,
  giveFiles,
  missingFrom,
  setField,
  showSample,
  type VerifyState,
} from './state.js';

export const SLOTS: Record<Role, { readonly label: string; readonly hint: string }> = {
  firmware: { label: 'Firmware', hint: 'Images, HEX or S-records, or a signed image' },
  signature: { label: 'Signature', hint: 'The .sig file, a manifest or CMS' },
  trust: { label: 'Public key', hint: 'A key, keyring or certificate that you trust' },
};
const MOST_FIRMWARE_SHOWN = 6;

function Slot({ slot, given }: { slot: Role; given: GivenFiles }): VNode {
  const { label } = SLOTS[slot];
  const files = given[slot];
  const isInside = slot === 'signature' && !missingFrom(given).includes(slot);
  const hint = isInside ? 'Inside the image' : SLOTS[slot].hint;
  // Every trusted key is named, however many there are.
  const shown = slot === 'trust' ? files : files.slice(0, MOST_FIRMWARE_SHOWN);
  const names = shown.map(({ name, size }) => `${visible(name)} (${byteSize(size)})`);
  if (shown.length < files.length) names.push(`and ${count(files.length - shown.length)} more`);
  return (
    <li class={files.length ? 'filled' : undefined}>
      <div>
        <b>{label}</b>
        {files.length ? code(...names) : <span class="hint">{hint}</span>}
      </div>
      <FileButton
        id={`${slot}-file`}
        look="small"
        label={`Choose the ${label.toLowerCase()}`}
        onFiles={(chosen) => giveFiles(chosen, slot)}
      >
        Choose
      </FileButton>
    </li>
  );
}

function Questions({ files: { unsure, replaced } }: { files: GivenFiles }): VNode {
  const settle = (file: File, role?: 'firmware' | 'trust') => () =>
    changeFiles((files) => settled(files, file, role));
  const forget = (file: File) => () =>
    changeFiles((files) => ({ ...files, replaced: files.replaced.filter((other) => other !== file) }));
  return (
    <div id="file-questions" class="stack">
      {unsure.map((file) => (
        <div key={file} class="stack">
          <Caution>
            Is {visible(file.name)} a key? Its name and its content don't both say so. Trust it only if you
            know where it came from.
          </Caution>
          <div class="actions">
            <Button look="small" onPress={settle(file, 'trust')}>
              Trust it as a key
            </Button>
            <Button look="small" onPress={settle(file, 'firmware')}>
              It is the firmware
            </Button>
            <Button look="small" onPress={settle(file)}>
              Leave it out
            </Button>
          </div>
        </div>
      ))}
      {replaced.map((file) => (
        <div key={file} class="stack">
          <Caution>{visible(file.name)} was replaced, but its revocations and rotations still apply.</Caution>
          <div class="actions">
            <Button look="small" onPress={forget(file)}>
              Forget them
            </Button>
          </div>
        </div>
      ))}
    </div>
  );
}

export function FilesCard({ files, fields, sample }: VerifyState): VNode {
  const [firmware] = files.firmware;
  const other =
    firmware &&
    (firmware === sample?.original ? sample.changed : firmware === sample?.changed && sample.original);
  const field = (name: keyof Fields, label: string, hint = 'any', isNumber = false): VNode => (
    <TextField
      id={`require-${name}`}
      {...{ label, hint, isNumber }}
      value={fields[name]}
      onChange={(text) => setField(name, text)}
    />
  );
  const tools = (
    <>
      <Button id="load-sample" look="small" onPress={showSample}>
        Load a sample
      </Button>
      <Button id="clear" look="small" onPress={clear}>
        Clear
      </Button>
    </>
  );
  return (
    <Card id="files" title="Files" tools={tools}>
      <DropZone id="any-files" onFiles={giveFiles}>
        <strong>Drop files here, or choose them</strong> Firmware, signatures and keys, in any order
      </DropZone>
      <ul id="slots" class="slots">
        {(Object.keys(SLOTS) as Role[]).map((role) => (
          <Slot slot={role} given={files} />
        ))}
      </ul>
      {other && (
        <p>
          <Button id="tamper" look="small" onPress={() => giveFiles([other])}>
            {other === sample?.original ? 'Restore the sample' : 'Change one bit of the sample'}
          </Button>
        </p>
      )}
      <p id="file-notice" class="notice" role="alert">
        {files.notices.join(' ') || undefined}
      </p>
      <Questions files={files} />
      <fieldset>
        <legend>Also require</legend>
        <div class="fields">
          {field('board', 'Board')}
          {field('role', 'Role')}
          {field('release', 'Release')}
          {field('counter', 'Counter of at least', 'any', true)}
          {field('threshold', 'Signers, at least', '1', true)}
          {field('scheme', "Key's scheme", 'for a bare key')}
        </div>
      </fieldset>
    </Card>
  );
}
