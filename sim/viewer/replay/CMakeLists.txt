weft_reporting_library(weft_api weft_output)

weft_embed(replay_style replay.css)
weft_embed(replay_markup replay.html)
weft_embed(replay_script dom.js replay.js painter.js values.js overlays.js grid.js shares.js
           timeline.js listing.js inspector.js links.js findings.js path.js figures.js address.js
           keys.js player.js)
