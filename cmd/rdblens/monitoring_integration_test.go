//go:build integration

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rdblens/rdblens/fixtures"
)

func TestPromtoolAcceptsMetrics(t *testing.T) {
	awkward, empty := fixtures.Awkward.Path(), fixtures.Of("redis-7.2.11", "empty").Path()
	for name, args := range map[string][]string{
		"demo":    {"summary", fixtures.Demo.Path(), "--max-total-size", "1TB"},
		"awkward": {"summary", awkward, "--instance", "a\"b\\\n\xff"},
		"short":   {"summary", awkward, "--regex", "^.{0,6}$"}, // those too small for a series above
		"empty":   {"summary", empty},
		"shards":  {"summary", awkward, fixtures.Of("redis-8.8.0", "types").Path(), fixtures.Of("redis-8.8.0", "module").Path()},
	} {
		t.Run(name, func(t *testing.T) {
			metrics, err := exec.Command("rdblens", append(args, "--format", "prom")...).Output()
			if err != nil || !bytes.Contains(metrics, []byte("\nrdblens_pattern_keys{")) {
				t.Fatalf("%v\n%s", err, metrics)
			}
			check := exec.Command("promtool", "check", "metrics")
			check.Stdin = bytes.NewReader(metrics)
			if out, err := check.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

func TestPromtoolAcceptsTheManualsAlerts(t *testing.T) {
	page, err := os.ReadFile("../../docs/monitoring.md")
	if err != nil {
		t.Fatal(err)
	}
	rules := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)[1]
	path := filepath.Join(t.TempDir(), "rules.yml")
	if err := os.WriteFile(path, rules, 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("promtool", "check", "rules", path).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	metrics, err := exec.Command("rdblens", fixtures.Demo.Path(), "--max-total-size", "1TB", "--format", "prom").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range regexp.MustCompile(`rdblens_\w+`).FindAllString(string(rules), -1) {
		if !bytes.Contains(metrics, []byte("# TYPE "+name+" ")) {
			t.Errorf("the alerts use %s, which is not written", name)
		}
	}
}
