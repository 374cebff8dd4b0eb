// Preloaded into leasewatch. Each SIGUSR2 moves its wall clock, and no other process's, by the next
// of CLOCK_STEPS_MS.

const steps = process.env.CLOCK_STEPS_MS.split(',').map(Number);
const realNow = Date.now;
let offsetMs = 0;

Date.now = () => realNow() + offsetMs;
process.on('SIGUSR2', () => {
  offsetMs += steps.shift();
  console.log(`The wall clock is ${offsetMs} ms off.`);
});
