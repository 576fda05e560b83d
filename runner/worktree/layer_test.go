package worktree

import "testing"

func TestALayerLastsUntilItIsTouched(t *testing.T) {
	t.Parallel()
	r := start(t, project(t, smallProject))
	collides := must(r.WriteFiles(t.Context(), r.tree, map[string][]byte{"deps/tracked": nil}))
	withoutSrc := r.work(t, "rm -r src")
	for _, test := range []struct {
		name, script string
		next         Checkout
		kept         bool
	}{
		{"untouched", "echo x >a", Checkout{Tree: r.tree, Layer: "k"}, true},
		{"added to", "touch deps/m/new; mkdir deps/n; chmod 0 deps/m", Checkout{Tree: r.tree, Layer: "k"}, true},
		{"edited", "echo y >deps/m/x", Checkout{Tree: r.tree, Layer: "k"}, false},
		{"removed", "rm src/generated", Checkout{Tree: r.tree, Layer: "k"}, false},
		{"folder removed", "rm -r src", Checkout{Tree: r.tree, Layer: "k"}, false},
		{"other key", "", Checkout{Tree: r.tree, Layer: "other"}, false},
		{"not wanted", "", Checkout{Tree: r.tree}, false},
		{"tracked now", "", Checkout{Tree: collides, Layer: "k"}, false},
		{"folder not tracked now", "", Checkout{Tree: withoutSrc, Layer: "k"}, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			slot := r.slot(t)
			defer slot.Release()
			sh(t, slot.Dir(), "mkdir -p deps/m; echo x >deps/m/x; touch src/generated; echo locked >src/b")
			check(t, slot.KeepLayer("k"))
			equal(t, must(slot.Snapshot(t.Context())), r.tree)

			sh(t, slot.Dir(), test.script)
			if _, err := slot.repo.Files(must(slot.Snapshot(t.Context()))).Open("deps"); err == nil {
				t.Fatal("the snapshot holds the layer")
			}
			check(t, slot.Switch(t.Context(), test.next))
			equal(t, slot.HasLayer(), test.kept)
			if test.kept {
				equal(t, sh(t, slot.Dir(), "find deps src/generated | xargs; cat a src/b"), "deps deps/m deps/m/x src/generated\naaa\nb")
			} else {
				holds(t, slot, test.next.Tree)
			}
		})
	}
}

func TestAcquirePrefersTheSlotWithTheLayer(t *testing.T) {
	t.Parallel()
	r := start(t, project(t, smallProject))
	prepared, bare := r.slot(t), r.slot(t)
	check(t, prepared.KeepLayer("k"))
	prepared.Release()
	bare.Release()
	equal(t, must(r.Acquire(t.Context(), Checkout{Tree: r.tree, Layer: "k"})), prepared)
	prepared.Release()
	equal(t, r.slot(t), bare)
}
