import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { ConfigError } from '@/lib/config/config-error';
import { flagName, FLAGS, resolveOptions } from '@/lib/config/options';
import type { OpenWebApp } from '@/lib/server/web-app';
import packageJson from '@/package.json';
import { serve } from './serve';

const USAGE_EXIT_CODE = 2;

function onlyOnce(value: string, previous: string | undefined): string {
  if (previous !== undefined) throw new InvalidArgumentError('It can be given only once.');
  return value;
}

export async function run(argv: string[], openWebApp: OpenWebApp): Promise<void> {
  const program = new Command('leasewatch')
    .description('A dashboard for Kubernetes lease health.')
    .version(packageJson.version)
    .exitOverride();

  const serveCommand = program
    .command('serve', { isDefault: true })
    .description('watch a cluster and serve the dashboard')
    .addHelpText('after', '\nEvery flag is also a variable: --base-path is LEASEWATCH_BASE_PATH.')
    .action((flags: Record<string, unknown>) =>
      serve(resolveOptions(flags, process.env), openWebApp),
    );
  for (const [key, { argument, help }] of Object.entries(FLAGS)) {
    const option = new Option([flagName(key), argument].join(' ').trim(), help);
    serveCommand.addOption(key === 'context' ? option.argParser(onlyOnce) : option);
  }
  program.addHelpText('after', () => `\n${serveCommand.helpInformation()}`);

  try {
    await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : USAGE_EXIT_CODE);
    if (!(error instanceof ConfigError)) throw error;
    console.error(`leasewatch: ${error.message}`);
    process.exit(USAGE_EXIT_CODE);
  }
}
