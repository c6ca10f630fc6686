//go:build integration

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gomodule/redigo/redis"

	"github.com/rdblens/rdblens/fixtures"
	"github.com/rdblens/rdblens/fixtures/server"
)

// TestReadmeOnAServer follows the README's "Use", with a redis-cli that knows only the test's server.
func TestReadmeOnAServer(t *testing.T) {
	t.Parallel()
	const version = "redis-7.2.11"
	s := server.New(t, version, server.Options{Dump: fixtures.Demo.Path(), Args: []string{"--repl-diskless-sync-delay", "0"}})
	before, _ := redis.Int(s.Do("EXISTS", "queue:emails", "events:orders"))
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, use, _ := strings.Cut(string(readme), "## Use")
	commands := `redis-cli() { "$CLI" -e -s "$SOCKET" "$@"; }` + "\n" + regexp.MustCompile("redis-cli --rdb [^`]*").FindString(use) + "\n"
	for _, block := range regexp.MustCompile("(?s)```(?:sh|console)\n(.*?)```").FindAllStringSubmatch(use, -1) {
		commands += strings.ReplaceAll(block[1], "$ ", "")
	}
	shell := exec.Command("bash", "-ec", commands)
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), "CLI="+server.Program(version, "cli"), "SOCKET="+s.Socket,
		"PATH="+os.Getenv("PATH")+":"+filepath.Join(server.Tools(), "duckdb-cli", "bin"))
	out, err := shell.CombinedOutput()
	if err != nil || !regexp.MustCompile(`│ \d{4}-\d\d-\d\d │`).Match(out) {
		t.Fatalf("%v: %s", err, out[max(0, len(out)-1000):])
	}
	if after, _ := redis.Int(s.Do("EXISTS", "queue:emails", "events:orders")); before != 2 || after != 1 {
		t.Errorf("of two keys, %d were there before the cleanup and %d after", before, after)
	}
}
