package batch

import (
	"regexp"
	"testing"
)

func TestDefaultInstance(t *testing.T) {
	for want, paths := range map[string][]string{
		"b/cache": {
			"cache.rdb", "cache.RDB.gz", "cache/dump.rdb", "cache/dump.rdb.zst", "cache.tar.gz/dump.rdb",
			"2026-03-01/cache/dump.rdb", "cache/20260302/dump.rdb", "2026/03/01/cache.rdb", "2026-03/01/cache.rdb",
			"cache/2026-03-01/03-00-00/dump.rdb", "cache/2026/03/dump-2026-03-01.rdb", "dt=2026-03-01/cache.rdb",
			"year=2026/month=03/day=01/cache.rdb", "cache-2026-03-01.rdb", "2026-03-01_cache.rdb", "cache_01-03-2026.rdb",
			"cache-2026-03-01T03:00:00Z.rdb", "cache-2026-03-01T03:00:00+01:00.rdb", "cache-20260301-1530.rdb", "cache_20260301T0030.rdb",
			"cache-20260301030000.rdb", "cache-202603010300.rdb", "cache-2026030103.rdb", "cache 2026-03-01 03.00.00.rdb", "cache-2026-03-01_03h00.rdb",
			"cache-1772334000.rdb", "cache.1772334000123.rdb", "2026-03-01/2026-03-01/cache.rdb", "cache-2026-03-01.tgz/dump.rdb",
			"cache/dump.rdb.1", "cache/dump.rdb.2.gz", "cache/dump.rdb.bak", "cache/dump.rdb.2026-03-01", "cache/dump.rdb-20260301.gz",
			"daily.0/cache/dump.rdb", "latest/cache/dump.rdb", "cache/latest.rdb", "cache-Monday.rdb",
			"cache/appendonlydir/appendonly.aof.3.base.rdb",
		},
		"b/automatic.shop-0001":      {"automatic.shop-2026-03-01-05-00-0001.rdb", "automatic.shop-2026-03-02-0001.rdb"},
		"b/automatic.shop-0002":      {"automatic.shop-2026-03-01-05-00-0002.rdb", "automatic.shop_20260301_0002.rdb"},
		"b/bk-1-db-2_of_4-2-0-16383": {"bk20201130-223654-1-db-2_of_4-2-0-16383.rdb.gz"},
		"b/hins12345678_data":        {"hins12345678_data_20190101120000.rdb"},
		"b/dump-6379":                {"dump-20260301-6379.rdb", "dump-6379.rdb", "dump-6379-2026-03-01.rdb"},
		"b/dump.rdb.6380":            {"dump.rdb.6380"},
		"b/2001":                     {"2026-03-01/2001/dump.rdb"},
		"b/01":                       {"2026-03-01/01/dump.rdb"},
		"b/10.0.12.20":               {"10.0.12.20/2026-03-01.rdb"},
		"b/10.20.1.5":                {"2026-03-01/10.20.1.5/dump.rdb", "20260301_10.20.1.5.rdb", "2026-03-01_10.30.15/10.20.1.5.rdb", "01-03-2026/10.20.1.5.rdb"},
		"b/10.11.12.13":              {"2026-03-01/10.11.12.13/dump.rdb", "10.11.12.13-2026-03-01.rdb", "10.11.12.13_2026-03-01.rdb", "10.11.12.13.2026.03.01.rdb"},
		"b/10-20-1-5":                {"2026-03-01/10-20-1-5/dump.rdb"},
		"b/10.0.10.11_2001":          {"10.0.10.11_2001.rdb"},
		"b/dump.rdb.10.0.0.1":        {"dump.rdb.10.0.0.1"},
		"b/node-01-02":               {"node-01-02-2026-03-01.rdb", "node-01-02_01-03-2026_03-15.rdb"},
		"b/hins20110203_data":        {"hins20110203_data_20190101120000.rdb"},
		"b/hins20991203_data":        {"hins20991203_data_20190101120000.rdb"},
		"b/20190101":                 {"20190101/2024-03-01/dump.rdb", "2024-03-01/20190101.rdb", "20190101/20240301/dump-1709262000.rdb"},
		"b/1500000001":               {"1500000001/2024-03-01.rdb"},
		"b/shop":                     {"2024-01-01/shop-20231231.rdb", "20991231/shop.rdb", "20240231/shop.rdb", "shop-2024-03-15.10.11.12.rdb"},
		"b/prod/shard-1":             {"prod/2026-03-01/shard-1/dump.rdb"},
		"b/dump/缓存":                  {"dump/缓存.rdb"},
		"b":                          {"dump.rdb", "2026-03-01.rdb"},
	} {
		for _, path := range paths {
			if got, err := (Naming{}).instance("s3://b/" + path); got != want || err != nil {
				t.Errorf("%s: got %q, %v; want %q", path, got, err, want)
			}
		}
	}
}

func TestChosenInstance(t *testing.T) {
	for want, naming := range map[string]Naming{
		"eu":         {Name: "eu"},
		"shard-1":    {Regex: regexp.MustCompile(`shard-\d+`)},
		"prod/1":     {Regex: regexp.MustCompile(`(prod|test)/(x)?.*shard-(\d+)`)},
		"eu/shard-1": {Name: "eu", Regex: regexp.MustCompile(`([^/]+)/dump`)},
		"":           {Name: "eu", Regex: regexp.MustCompile(`node-\d+`)},
	} {
		if got, err := naming.instance("s3://b/prod/shard-1/dump.rdb"); got != want || (err != nil) != (want == "") {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
