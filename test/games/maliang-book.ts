export const FULL_SCREEN = { x: 0, y: 0, w: 1280, h: 720 };
export const VOICE = { vc_open: false, vc_ready: false, vc_recording: false, vc_confirming: false, asr_pending: -1 };

/** The onboarding of the maliang stand-in: a story page, the child's name, a look, and the picture. */
export class Book {
  #world;

  constructor(world) {
    this.#world = world;
  }

  open() {
    this.#page('story', {}, [[undefined, () => this.#page('intro', { vc_open: true })]]);
  }

  #page(page, change, buttons = []) {
    const flags = { onboarding_chat_busy: false, onboarding_intro_confirm: false, onboarding_refine_ready: false };
    this.#world.set({
      ...(this.#world.hasVoice ? {} : { ...VOICE, onboarding_intro_submitting: false }),
      ...flags,
      onboarding_page: page,
      ...change,
    });
    const book = buttons.map(([label, run]) => this.#world.button('/root/Onboarding/PaperBook', label, run, 'gui'));
    this.#world.controls = [
      { path: '/root/Onboarding', label: 'Onboarding', run() {}, execution: 'tap', rect: FULL_SCREEN },
      ...book,
    ];
  }

  #chooseLook() {
    this.#page('generate', { vc_open: false });
    this.#world.later(() =>
      this.#page('generate', { onboarding_refine_ready: true, onboarding_chat_busy: true }, [
        [undefined, () => this.#world.enterWorld(true)],
      ]),
    );
  }

  hear() {
    if (this.#world.state.onboarding_page !== 'intro') return this.#chooseLook();
    const cards = ['长头发', '短头发'].map((label) => [label, () => this.#chooseLook()]);
    const chat = () => {
      this.#page('avatar_chat', { onboarding_chat_busy: true });
      this.#world.later(() => this.#page('avatar_chat', { vc_open: true }, cards));
    };
    const again = () => this.#page('intro', { vc_open: true, onboarding_intro_submitting: false });
    this.#world.set({ onboarding_intro_submitting: true, vc_open: false });
    this.#world.later(() =>
      this.#page('intro', { onboarding_intro_confirm: true }, [
        [undefined, chat],
        [undefined, again],
      ]),
    );
  }
}
