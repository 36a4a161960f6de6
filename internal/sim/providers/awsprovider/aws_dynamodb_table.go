package awsprovider

import (
	"fmt"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsDynamoDBTable = awsType{
	name:      "aws_dynamodb_table",
	durations: aws.Durations{Create: 7 * time.Second, Update: 5 * time.Second, Delete: 3 * time.Second},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"billing_mode": "PROVISIONED", "ttl.enabled": false},
			Replace:  []string{"name", "hash_key", "range_key", "local_secondary_index"},
			ComputedBlocks: []string{
				"attribute", "global_secondary_index", "global_table_witness", "point_in_time_recovery",
				"server_side_encryption", "ttl", "warm_throughput",
			},
			Checks: checks{
				"billing_mode":   model.OneOf("PROVISIONED", "PAY_PER_REQUEST"),
				"attribute.type": model.OneOf("S", "N", "B"),
			},
		},
		id:            "$name",
		arn:           "arn:aws:dynamodb:$region:$account:table/$name",
		duplicateCode: "ResourceInUseException",
		notSimulated: []string{
			"import_table", "replica", "restore_source_name", "restore_source_table_arn", "restore_backup_arn",
		},
		plan:         planTable,
		check:        checkTable,
		beforeDelete: checkTableDelete,
	},
}

// tableKeys lists the arguments that name a key of the table or of an index.
var tableKeys = []string{
	"hash_key", "range_key", "local_secondary_index.range_key", "global_secondary_index.hash_key",
	"global_secondary_index.range_key", "global_secondary_index.key_schema.attribute_name",
}

func planTable(o *op) error {
	if o.Changed("stream_enabled") {
		o.Forget("stream_arn")
	}
	return checkTableKeys(o)
}

func checkTable(o *op) error {
	if o.Values.String("billing_mode") == "PROVISIONED" {
		return required(o, "hash_key", "read_capacity", "write_capacity")
	}
	return required(o, "hash_key")
}

func checkTableDelete(_ *op, table *aws.Object) error {
	if table.Attrs.Bool("deletion_protection_enabled") {
		return aws.Refuse("ValidationException",
			"The table is protected against deletion. Disable deletion protection first.")
	}
	return nil
}

func checkTableKeys(o *op) error {
	var keys []string
	for _, path := range tableKeys {
		keys = append(keys, o.Config.Find(path)...)
	}
	declared := o.Config.Find("attribute.name")
	slices.Sort(keys)
	slices.Sort(declared)
	keys = slices.Compact(keys)
	if attrs.IsKnown(map[string]any(o.Config)) && !slices.Equal(keys, declared) {
		return fmt.Errorf("all attributes must be indexed, and all indexes must match an attribute: the keys are %q, "+
			"and the attributes %q", keys, declared)
	}
	return nil
}
