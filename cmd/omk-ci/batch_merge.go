package main

import (
	"context"

	"omk-ci/batch"
)

type batchMergeCmd struct {
	Shards []string `arg:"" name:"dir" sep:"none" help:"The folder, or the results.json, of every shard."`
	Out    string   `placeholder:"DIR" help:"Where to write the merged results and reports."`
	baselineFlag
	jsonFlag
}

func (*batchMergeCmd) Help() string {
	return "Example:\n\n  omk-ci batch merge shard-* --out merged --baseline last-night.json"
}

func (c *batchMergeCmd) Run(ctx context.Context) error {
	result, err := batch.Merge(batch.MergeOptions{Shards: c.Shards, Out: c.Out, Baseline: c.Baseline})
	if err != nil {
		return refuse(err)
	}
	return reportBatch(ctx, result, c.JSON)
}
