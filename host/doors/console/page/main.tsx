import { render } from 'preact';
import { signIn } from './api.ts';
import { App } from './app.tsx';
import './theme.css';
import './layout.css';
import './cards.css';
import './getting-ready.css';

await signIn();
addEventListener('hashchange', () => void signIn());
render(<App />, document.body);
