package theorem

import (
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestTrustedLinesAreCounted(t *testing.T) {
	const root = "../../.."
	page, err := os.ReadFile(root + "/docs/trust.md")
	rows := regexp.MustCompile("(?m)\\| `(.*)` \\| ([\\d,]+) \\|").FindAllStringSubmatch(string(page), -1)
	if err != nil || len(rows) == 0 {
		t.Fatal("there is no table of trusted code:", err)
	}
	for _, row := range rows {
		lines := 0
		for path := range strings.SplitSeq(row[1], "` `") {
			trusted, err := build.ImportDir(filepath.Join(root, path), 0)
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range trusted.GoFiles {
				text, _ := os.ReadFile(filepath.Join(trusted.Dir, file))
				lines += strings.Count(string(text), "\n")
			}
		}
		if stated, _ := strconv.Atoi(strings.ReplaceAll(row[2], ",", "")); 4*max(stated-lines, lines-stated) > lines {
			t.Errorf("%s have %d lines, and not about %d", row[1], lines, stated)
		}
	}
}
