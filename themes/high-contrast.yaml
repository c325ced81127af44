# Nothing faint, and no state that depends on telling red from green.
roles:
  text: bright-white on black
  faint: bright-white
  title: bold underline bright-white
  border: bright-white
  brand: bold bright-white
  tab: bright-white
  active-tab: bold black on bright-yellow
  selection: black on bright-white
  key: bold bright-yellow
  running: bold bright-white
  succeeded: bright-cyan
  failed: bold bright-white on red
  waiting: bright-white
  warning: bold bright-yellow
  notice: bold bright-yellow
  match: black on bright-cyan
