weft_reporting_library(weft_api weft_output)

weft_embed(replay_style replay.css)
weft_embed(replay_markup replay.html)
weft_embed(replay_script dom.js replay.js painter.js grid.js timeline.js inspector.js findings.js
           path.js player.js)
