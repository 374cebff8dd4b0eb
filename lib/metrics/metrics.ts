import { Registry } from 'prom-client';
import packageJson from '@/package.json';
import { createInstruments } from './instruments';
import { Meter, type Measured } from './meter';

const MICROSECONDS = 1e6;

/** All that one process exposes, of however many clusters. */
export class Metrics {
  private readonly registry = new Registry();
  private readonly instruments = createInstruments(this.registry);
  private readonly meters: Meter[] = [];

  add(measured: Measured): Meter {
    const meter = new Meter(this.instruments, measured);
    this.meters.push(meter);
    return meter;
  }

  async scrape(): Promise<{ contentType: string; text: string }> {
    const { scraped } = this.instruments;
    for (const instrument of Object.values(scraped)) instrument.reset();
    for (const meter of this.meters) {
      meter.fill();
      scraped.build.set({ version: packageJson.version, mode: meter.measured.mode }, 1);
    }
    const { user, system } = process.cpuUsage();
    scraped.cpu.inc((user + system) / MICROSECONDS);
    scraped.memory.set(process.memoryUsage.rss());
    return { contentType: this.registry.contentType, text: await this.registry.metrics() };
  }
}
