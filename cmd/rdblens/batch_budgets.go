package main

import (
	"context"
	"fmt"
	"time"

	"github.com/rdblens/rdblens/cmd/rdblens/internal/batch"
	"github.com/rdblens/rdblens/cmd/rdblens/internal/budget"
	"github.com/rdblens/rdblens/cmd/rdblens/internal/lake"
	"github.com/rdblens/rdblens/cmd/rdblens/internal/output"
	"github.com/rdblens/rdblens/cmd/rdblens/internal/prometheus"
	"github.com/rdblens/rdblens/report/summary"
)

// judgeAll reads no summary unless a budget or the metrics need it.
func (o *batchOptions) judgeAll(ctx context.Context, l *lake.Lake, instances []batch.Instance, now time.Time) (judged []prometheus.Instance, failures []error) {
	if o.metrics == "" && len(o.budgets.Kinds()) == 0 {
		return nil, nil
	}
	for _, instance := range instances {
		if verdict, err := o.judge(ctx, l, instance, now); err != nil {
			failures = append(failures, err)
		} else {
			judged = append(judged, verdict)
		}
	}
	return judged, failures
}

// judge checks an instance's newest snapshot against the budgets.
func (o *batchOptions) judge(ctx context.Context, l *lake.Lake, instance batch.Instance, now time.Time) (prometheus.Instance, error) {
	var earlier *summary.Summary
	newest, err := l.Summary(ctx, instance.Snapshots[0])
	if err == nil && len(instance.Snapshots) > 1 && o.budgets.PatternGrowth != nil {
		earlier, err = l.Summary(ctx, instance.Snapshots[1])
	}
	if err != nil {
		return prometheus.Instance{}, err
	}
	for i := range newest.Dumps {
		newest.Dumps[i].Time = instance.Snapshots[0].Taken // the file's, where the dump has none
	}
	return prometheus.Instance{
		Name: instance.Name, Summary: newest, Budgets: o.budgets.Kinds(), Breaches: o.budgets.Check(newest, earlier, now),
	}, nil
}

func breachesOf(judged []prometheus.Instance) (breaches []budget.Breach) {
	for _, instance := range judged {
		for _, b := range instance.Breaches {
			breaches = append(breaches, budget.Breach{Kind: b.Kind, Message: instance.Name + ": " + b.Message})
		}
	}
	return breaches
}

func writeBatchMetrics(path string, instances []prometheus.Instance, failures int) error {
	file, err := output.Create(path, nil)
	if err != nil {
		return err
	}
	defer file.Abort()
	if err := prometheus.Write(file, instances...); err != nil {
		return err
	}
	const name = "rdblens_batch_failures"
	_, _ = fmt.Fprintf(file, "# HELP %[1]s Number of failures in the last batch.\n# TYPE %[1]s gauge\n%[1]s %d\n", name, failures) // Commit reports a failure
	return file.Commit()
}
