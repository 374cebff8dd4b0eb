import { linkTo, noteOn, type Message, type Occasion } from '../message';

export function toWebhook(message: Message, occasion: Occasion) {
  const { status, finding } = message;
  const note = noteOn(message);
  return { status, finding, url: linkTo(finding, occasion), ...(note !== null && { note }) };
}
