// The workbench. Each panel looks after its own part of index.html, and they meet in state/work.js.
import { byId } from './dom.js';
import { startDamage } from './panels/damage.js';
import { startExemplars } from './panels/exemplars.js';
import { startHistory } from './panels/history.js';
import { startKey } from './panels/key.js';
import { startLetters } from './panels/letters.js';
import { startOptions } from './panels/options.js';
import { startPicture } from './panels/picture.js';
import { startReading } from './panels/reading.js';
import { startResult } from './panels/result.js';
import { startRun } from './panels/run.js';
import { complain } from './panels/status.js';
import { startToolbar } from './panels/toolbar.js';
import { startEditor } from './viewer/editor.js';

startKey();
startPicture(); // Before the maps, which need the layout that it chooses.
startEditor();
startToolbar();
startDamage();
startReading();
startLetters();
startExemplars();
startRun();
startResult();
startHistory();
startOptions().catch((error) => complain(byId('picture-status'), error));
