package text

import "testing"

func TestWordsMatchWholeWordsOnly(t *testing.T) {
	for word, want := range map[string]bool{"tests": true, "test": true, "t": true, "es": false, "st": false, "": false, "test t": false} {
		if got := Words("tests test t").Has(word); got != want {
			t.Errorf("Has(%q) is %v", word, got)
		}
	}
}
