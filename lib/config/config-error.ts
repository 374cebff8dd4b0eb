/** A fault in what the user gave us. Its message says all there is to say, so it needs no stack. */
export class ConfigError extends Error {}
