/** How far a long run has come, for whoever is waiting for it now. */
export class Progress {
  /** The latest stage, for the `running` reply. */
  doing?: string;
  listener: (text: string) => void = () => {};

  tell(text: string): void {
    this.listener((this.doing = text));
  }
}
