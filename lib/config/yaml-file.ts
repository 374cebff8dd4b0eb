import { readFileSync, statSync } from 'node:fs';
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Document,
} from 'yaml';
import { ConfigError, describeError } from '@/lib/model/errors';
import { fileKey, squash } from './keys';

const MAX_BYTES = 2 ** 20;
const MAX_FAULTS = 20;

interface Fault {
  path: PropertyKey[];
  message: string;
}

/** A YAML file that can say where each of its keys is. It may hold secrets, so it quotes no value. */
export class YamlFile {
  readonly contents: unknown;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  constructor(readonly path: string) {
    // Every value stays text, as a flag's is: 007 and 1.10 are names, and `no` may be one.
    const options = {
      schema: 'failsafe',
      merge: true,
      logLevel: 'error',
      lineCounter: this.lines,
    } as const;
    const source = this.read();
    this.document = parseDocument(source, { ...options, customTags: ['null'] });
    const [error] = this.document.errors;
    if (error) {
      const fault = error.code.toLowerCase().replaceAll('_', ' ');
      throw new ConfigError(`${this.place(error.pos[0])}: this is not valid YAML (${fault}).`);
    }
    visit(this.document, {
      Alias: (_key, alias) => {
        if (alias.resolve(this.document)) return;
        throw new ConfigError(
          `${this.place(alias.range?.[0])}: a value that begins with * must be in quotes.`,
        );
      },
    });
    try {
      this.contents = this.document.toJS() ?? {};
    } catch {
      throw new ConfigError(`${path}: its aliases repeat too much, or merge what is no mapping.`);
    }
  }

  refuse(faults: Fault[]): ConfigError {
    const told = faults
      .map(({ path, message }) => ({ offset: this.offsetOf(path), path, message }))
      .sort((a, b) => a.offset - b.offset)
      .map(
        ({ offset, path, message }) =>
          `${this.place(offset)}: ${describePath(path)} ${message.replace(/[^?]$/, '$&.')}`,
      );
    return new ConfigError([...new Set(told)].slice(0, MAX_FAULTS).join('\n'));
  }

  private read(): string {
    try {
      if (statSync(this.path).size > MAX_BYTES) throw new Error('it is larger than 1 MiB');
      // YAML counts a lone CR as a line break, and the parser does not.
      return readFileSync(this.path, 'utf8').replace(/\r\n?/g, '\n');
    } catch (error) {
      throw new ConfigError(`Cannot read the config file ${this.path}: ${describeError(error)}.`);
    }
  }

  private place(offset = 0): string {
    return `${this.path}:${this.lines.linePos(offset).line}`;
  }

  /** Of the key, or of the nearest thing above it that is there. */
  private offsetOf(path: PropertyKey[]): number {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.document);
      const isIt = ({ key }: { key: unknown }) =>
        isScalar(key) && squash(String(key.value)) === squash(String(step));
      const pair = isMap(node) ? node.items.findLast(isIt) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range?.[0] ?? offset;
    }
    return offset;
  }
}

/** What stands where a key should may be a secret on the wrong line. */
function describePath(path: PropertyKey[]): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    const key = String(step);
    if (!/^[\w-]{1,40}$/.test(key)) return '.(this key)';
    return `.${/^[a-z]+([A-Z][a-z]+)+$/.test(key) ? fileKey(key) : key}`;
  });
  return steps.join('').slice(1) || 'the file';
}
