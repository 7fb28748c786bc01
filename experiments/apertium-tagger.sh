#!/bin/sh
# Tags English lines with Apertium, as `word TAB tag` and a blank line after each.
data=/usr/share/apertium/apertium-eng-spa
sed 's/[][\\^$/<>@{}*]/ /g; s/$/ ./' | lt-proc $data/eng-spa.automorf.bin |
  apertium-tagger -g -p $data/eng-spa.prob |
  sed -E 's/[^^]*\^([^/]*)\/[^<$]*(<([a-z]+)>)?[^$]*\$/\1\t\3\n/g' |
  sed -E 's/\tn$/\tNOUN/; s/\tnp$/\tPROPN/; s/\tvb[a-z]+$/\tVERB/'
