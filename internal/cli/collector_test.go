package cli

import "testing"

func TestGrowthPercent(t *testing.T) {
	const mib = 1 << 20
	for name, c := range map[string]struct {
		before, now heap
		want        int
	}{
		"at the start":               {heap{}, heap{}, 1500},
		"small and mostly garbage":   {heap{}, heap{32 * mib, 64 * mib}, 100},
		"small and mostly kept":      {heap{}, heap{64 * mib, 70 * mib}, 400},
		"kept, and far from halfway": {heap{}, heap{256 * mib, 300 * mib}, 100},
		"kept, and close to halfway": {heap{}, heap{500 * mib, 600 * mib}, 20},
		"mostly garbage":             {heap{600 * mib, 900 * mib}, heap{620 * mib, 1100 * mib}, 50},
		"a heap that shrank":         {heap{400 * mib, 900 * mib}, heap{300 * mib, 1100 * mib}, 50},
		"mostly kept":                {heap{400 * mib, 900 * mib}, heap{580 * mib, 1100 * mib}, 200},
	} {
		if got := growthPercent(c.before, c.now); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestPlanGrowthPercent(t *testing.T) {
	const mib = 1 << 20
	for live, want := range map[uint64]int{0: 1500, 32 * mib: 100, 800 * mib: 50} {
		if got := planGrowthPercent(heap{live: live}); got != want {
			t.Errorf("at %d bytes: got %d, want %d", live, got, want)
		}
	}
}

func TestSmallGrowthPercent(t *testing.T) {
	const mib = 1 << 20
	for live, want := range map[uint64]int{0: 100, 8 * mib: 100, 64 * mib: 25, 800 * mib: 10} {
		if got := smallGrowthPercent(heap{}, heap{live: live}); got != want {
			t.Errorf("at %d bytes: got %d, want %d", live, got, want)
		}
	}
}
