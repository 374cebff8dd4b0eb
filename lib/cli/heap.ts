// V8 sizes its heap by the machine's memory, and would let ours grow to four times what is alive.

import { setFlagsFromString } from 'node:v8';

setFlagsFromString('--heap-growing-percent=35');
setFlagsFromString('--semi-space-growth-factor=1');
