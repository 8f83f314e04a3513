import { ARDUINOS } from 'leafsign/device';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Button } from '../common/controls.js';
import { Banner, Card, Caution, Facts, type Message, Progress } from '../common/parts.js';
import { useStore } from '../common/store.js';
import { listOf, sentence, visible } from '../common/text.js';
import { flashRelease } from '../flash/state.js';
import { TreeFigure } from '../pictures/figures.js';
import type { Demands } from './check.js';
import { FilesCard, SLOTS } from './files-card.js';
import { failureMessage, resultMessage, subjectOf, summaryOf } from './messages.js';
import type { Result } from './pairing.js';
import { VerdictDetails } from './release-facts.js';
import { inspectFile, missingFrom, type VerifyState, verifying } from './state.js';

const MOST_FLASH_BYTES = Math.max(...ARDUINOS.map(({ room }) => room));
const FLASHABLE = ['release', 'embedded', 'manifest'];
const MOST_BUTTONS = 8;

function headlineOf({ files, finding }: VerifyState): Message {
  if (finding.is === 'done') return summaryOf(finding.results);
  if (finding.is === 'failed') return failureMessage(finding.failure);
  if (finding.is !== 'waiting') return ['idle', 'Checking', 'Reading the files.'];
  if (files.unsure[0])
    return ['idle', 'Nothing verified yet', `Say what ${visible(files.unsure[0].name)} is.`];
  if (files.inTwoSlots) {
    const reason = `${visible(files.inTwoSlots.name)} can't vouch for itself. Choose the publisher's own key.`;
    return ['warning', 'Not verified: the firmware is also the key', reason];
  }
  const missing = missingFrom(files).map((role) => `the ${SLOTS[role].label.toLowerCase()}`);
  return ['idle', 'Nothing verified yet', `Waiting for ${listOf(missing)}.`];
}

/** For what leafsign's own signatures cover, and some Arduino could hold. */
function FlashOffer({
  result: { check, verdict },
  demands,
}: {
  result: Result;
  demands: Demands;
}): VNode | null {
  if (!verdict || !('verified' in verdict) || !FLASHABLE.includes(check.form) || !('serial' in navigator))
    return null;
  const { files, size = 0 } = verdict.verified;
  const sizes = new Map(files?.map((file) => [file.name, file.size]));
  const fitting = [...check.firmware].filter(([name]) => (sizes.get(name) ?? size) <= MOST_FLASH_BYTES);
  if (!fitting.length) return null;
  return (
    <div class="actions">
      {fitting.slice(0, MOST_BUTTONS).map(([name, file]) => (
        <Button
          look={!files && 'primary'}
          onPress={() => flashRelease({ ...check, firmware: new Map([[name, file]]) }, demands)}
        >
          {files ? `Flash ${visible(name)} to a board` : 'Flash to a board'}
        </Button>
      ))}
    </div>
  );
}

function Results({ results, demands }: { results: readonly Result[]; demands: Demands }): VNode {
  return (
    <>
      {results.map((result) => (
        <>
          {results.length > 1 && <h3>{subjectOf(result)}</h3>}
          {results.length > 1 && <Banner of={resultMessage(result)} />}
          {result.verdict && <VerdictDetails check={result.check} verdict={result.verdict} />}
          <FlashOffer result={result} demands={demands} />
        </>
      ))}
    </>
  );
}

function SigningLeaf({ finding }: VerifyState): VNode | null {
  const verdict = finding.is === 'done' && finding.results.length === 1 && finding.results[0]?.verdict;
  const { index, scheme = '' } = verdict && 'verified' in verdict ? verdict.verified : {};
  // Every scheme that reports an index has its whole height in its name.
  const height = Number(/-h(\d+)/.exec(scheme)?.[1]);
  if (index === undefined || !height) return null;
  return (
    <Card id="release-tree" title="Its place in the key's tree">
      <TreeFigure id="release-tree" current="Signed this" height={height} leaf={BigInt(index)} />
    </Card>
  );
}

function Inspection({ files, inspected }: VerifyState): VNode | null {
  const signed = files.firmware.filter((file) => files.forms.get(file));
  const choices = [...signed, ...files.signature, ...files.trust, ...files.unsure].slice(0, MOST_BUTTONS);
  if (!choices.length) return null;
  const { file: shown, outcome } = inspected ?? {};
  return (
    <Card id="inspect" title="Look inside">
      <div class="actions">
        {choices.map((file) => (
          <Button look="small" onPress={() => inspectFile(file === shown ? undefined : file)}>
            {file === shown ? 'Close' : 'Inspect'} {visible(file.name)}
          </Button>
        ))}
      </div>
      <div id="inspection" class="stack" aria-live="polite">
        {outcome && 'failure' in outcome && <p class="notice">{sentence(outcome.failure.message)}</p>}
        {outcome && 'value' in outcome && (
          <>
            <Caution lead="Unchecked.">This is only what the file says, and anyone can write a file.</Caution>
            <Facts of={outcome.value} />
          </>
        )}
      </div>
    </Card>
  );
}

export function VerifyPanel(): VNode {
  const state = useStore(verifying);
  const { files, finding } = state;
  // On a phone the verdict is below the files.
  useEffect(() => {
    if (!files.unsure.length && !missingFrom(files).length)
      document.getElementById('verdict')?.scrollIntoView({ block: 'nearest' });
  }, [files]);
  return (
    <div class="columns">
      <FilesCard {...state} />
      <div class="stack">
        <Card id="verdict" title="Verdict">
          <div id="verdict" role="status">
            <Banner of={headlineOf(state)} />
          </div>
          {finding.is === 'checking' && finding.fraction !== undefined && (
            <Progress id="verify" label="Read" fraction={finding.fraction} />
          )}
          <div id="release" class="stack">
            {finding.is === 'done' && <Results {...finding} />}
          </div>
        </Card>
        <Inspection {...state} />
      </div>
      <SigningLeaf {...state} />
    </div>
  );
}
