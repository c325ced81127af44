# For a dark background. Other themes start from this one unless they name a base.
roles:
  text: default
  faint: 245
  title: bold cyan
  border: 240
  brand: bold magenta
  tab: default
  active-tab: bold reverse cyan
  selection: reverse
  key: bold cyan
  running: cyan
  succeeded: green
  failed: bold red
  waiting: default
  warning: yellow
  notice: yellow
  match: black on yellow
