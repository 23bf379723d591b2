package claude

import (
	"testing"

	"coco/internal/agent"
)

func TestImpliedWindow(t *testing.T) {
	for _, size := range []int{100_000, 200_000, 250_000, 400_000, 1_000_000} {
		for tokens := 500; tokens < size; tokens += 500 {
			percent := float64((tokens*200/size + 1) / 2)
			got := impliedWindow(agent.Usage{Tokens: tokens, Window: 1_000_000}, percent)
			if got != size && (got != 0 || (percent >= 10 && percent < 100)) {
				t.Fatalf("%d tokens at %v%% of %d gave %d", tokens, percent, size, got)
			}
		}
	}
}
