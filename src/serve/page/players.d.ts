// What the modules of assets/players/ pass to each other.

/** Where a video should be. A `rate` of 0 holds it there. */
interface Cue {
  time: number;
  rate: number;
  isAudible: boolean;
}

/** An element that shows a video at the moment that it is told. */
interface Surface {
  element: HTMLElement;
  /** Whether the clock has to wait for it. */
  readonly isBusy: boolean;
  follow(cue: Cue): void;
}

interface Listeners {
  onReady(): void;
  onFail(reason: string): void;
}

/** One way to show a video. */
interface Way {
  /** Tells the viewer that these are not the file's own bytes. */
  note?: string;
  open(signal: AbortSignal, listeners: Listeners): Surface;
}

interface Ways {
  ways: Way[];
  /** Why the better ones are missing. */
  reason: string | null;
}
