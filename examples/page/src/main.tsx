import { render, type VNode } from 'preact';
import { BoardPanel } from './board/panel.js';
import { session } from './board/session.js';
import { Store, useStore } from './common/store.js';
import { FlashDialog } from './flash/dialog.js';
import { flashing } from './flash/state.js';
import { PicturesPanel } from './pictures/panel.js';
import { chooseFirmware, signing } from './sign/state.js';
import { VerifyPanel } from './verify/panel.js';
import { giveFiles } from './verify/state.js';

const TABS = [
  { name: 'verify', label: 'Verify', Panel: VerifyPanel },
  { name: 'board', label: 'Sign on a board', Panel: BoardPanel },
  { name: 'pictures', label: 'Pictures', Panel: PicturesPanel },
] as const;

const page = new Store({ tab: 'verify', isDragging: false });

function showTab(name: string | undefined): void {
  if (!name || !TABS.some((tab) => tab.name === name)) return;
  page.update({ tab: name });
  history.replaceState(null, '', `#${name}`);
  document.getElementById(`${name}-tab`)?.focus();
}

/** The tabs pattern of the ARIA Authoring Practices. */
function moveFrom(at: number, event: KeyboardEvent): void {
  const moves: Record<string, number> = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 };
  const move = moves[event.key];
  if (move === undefined || event.altKey) return;
  event.preventDefault();
  showTab(TABS.at(move % TABS.length)?.name);
}

function Page(): VNode {
  const { tab, isDragging } = useStore(page);
  return (
    <>
      <header>
        <h1>
          <img src="icon.svg" alt="" width="26" height="26" />
          leafsign
        </h1>
        <div role="tablist" aria-label="Tools">
          {TABS.map(({ name, label }, at) => (
            <button
              type="button"
              role="tab"
              id={`${name}-tab`}
              aria-controls={`${name}-panel`}
              aria-selected={name === tab}
              tabIndex={name === tab ? 0 : -1}
              onClick={() => showTab(name)}
              onKeyDown={(event) => moveFrom(at, event)}
            >
              {label}
            </button>
          ))}
        </div>
        <p class="hint">Your files never leave this browser.</p>
      </header>
      <main class={isDragging ? 'dragging' : undefined}>
        {TABS.map(({ name, Panel }) => (
          <div role="tabpanel" id={`${name}-panel`} aria-labelledby={`${name}-tab`} hidden={name !== tab}>
            <Panel />
          </div>
        ))}
        <FlashDialog />
      </main>
    </>
  );
}

function onDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes('Files')) return;
  // Otherwise the browser leaves the page to show the file.
  event.preventDefault();
  const isAsking = document.querySelector('dialog[open]') !== null;
  if (isAsking) event.dataTransfer.dropEffect = 'none';
  page.update({ isDragging: event.type === 'dragover' && !isAsking });
  const files = [...event.dataTransfer.files];
  if (event.type !== 'drop' || isAsking || !files.length) return;
  if (page.state.tab === 'board') return void chooseFirmware(files);
  showTab('verify');
  giveFiles(files);
}

/** Leaving cuts a real board's work short, and loses any signature that was not downloaded. */
function wouldLoseWork(): boolean {
  const { link } = session.state;
  const isWorking = link.phase === 'connected' && link.task !== undefined && !link.isVirtual;
  return isWorking || flashing.state.step === 'writing' || signing.state.made.some(({ isSaved }) => !isSaved);
}

render(<Page />, document.getElementById('page') as HTMLElement);
for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag);
addEventListener('beforeunload', (event) => wouldLoseWork() && event.preventDefault());
addEventListener('hashchange', () => showTab(location.hash.slice(1)));
showTab(location.hash.slice(1));
