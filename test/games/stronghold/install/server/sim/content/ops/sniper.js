export default (atk) => atk * 2;
