#!/bin/sh
set -e
cslc layout.csl --arch=wse2 --fabric-dims=11,5 --fabric-offsets=4,1 --params=W:4,H:3,BX:6,BY:6 \
  --memcpy --channels=1 -o out
cs_python solve.py --name out
