#!/bin/sh
set -e
cslc layout.csl --arch=wse3 --fabric-dims=9,3 --fabric-offsets=4,1 --params=width:2 --memcpy
cs_python run.py
