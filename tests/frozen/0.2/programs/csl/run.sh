#!/bin/bash
set -e
cd csl
cslc layout.csl --arch="$1" --fabric-dims=9,4 --fabric-offsets=4,1 --params=width:2 --colors=INWARD:2 \
  --import-path lib --memcpy --channels=1 --max-inlined-iterations=100 --warnings-as-errors \
  --output-json copy.json -o out
sdk_debug_shell compile layout.csl --params=width:1,INWARD:2 --import-path lib --disable-warnings -o other
cs_readelf out/bin/*.elf
cs_python "$2"
