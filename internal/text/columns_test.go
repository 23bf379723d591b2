package text

import "testing"

func TestWideCharactersTakeTwoColumns(t *testing.T) {
	if got := ClipColumns("导出订单 as CSV", 8); got != "导出订…" {
		t.Errorf("clipped to %q", got)
	}
	if got := Wrap("导出全部订单 docs/orders/export.md", 8); got != "导出全部\n订单\ndocs/orders/export.md" {
		t.Errorf("wrapped as %q", got)
	}
}
