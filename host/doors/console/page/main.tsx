import { render } from 'preact';
import { signIn } from './api.ts';
import { App } from './app.tsx';
import './theme.css';
import './layout.css';
import './cards.css';
import './getting-ready.css';

// A key that is held down would play move after move.
addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && event.preventDefault());

await signIn();
addEventListener('hashchange', () => void signIn());
render(<App />, document.body);
