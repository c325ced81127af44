# For a light background.
roles:
  faint: 242
  title: bold blue
  border: 243
  active-tab: bold reverse blue
  key: bold blue
  running: blue
  succeeded: 28
  failed: bold 160
  warning: 130
  notice: 130
