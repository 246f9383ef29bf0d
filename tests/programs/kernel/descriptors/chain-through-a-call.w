sp t, v[2] = {1, 2};
let k in [0, 2);
function more() {
  #pragma dot state on /* The comment
                          may go on. */
  #pragma dot /* kept */ load off;
  ∀k t = ∑ v[k];
}
[[dot.load(off)]] { ∀k t = ∑ v[k]; more(); }
[[dot.state(on)]] ∀k t = ∑ v[k];
assert(t == 9);
