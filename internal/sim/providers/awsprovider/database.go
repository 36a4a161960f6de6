package awsprovider

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

func databases() map[string]*resource {
	return map[string]*resource{"aws_db_instance": database(), "aws_db_subnet_group": subnetGroup(), "aws_dynamodb_table": table()}
}

// engines holds the port and the default version of each database engine that has a model.
var engines = map[string]struct {
	port    int
	version string
}{"postgres": {5432, "17.6"}, "mysql": {3306, "8.0.43"}, "mariadb": {3306, "11.4.8"}}

func database() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{
				"apply_immediately": false, "auto_minor_version_upgrade": true, "copy_tags_to_snapshot": false, "dedicated_log_volume": false,
				"delete_automated_backups": true, "monitoring_interval": 0, "performance_insights_enabled": false, "publicly_accessible": false,
				"skip_final_snapshot": false,
			},
			Replace: `availability_zone backup_target character_set_name custom_iam_instance_profile db_name engine kms_key_id
				nchar_character_set_name restore_to_point_in_time s3_import snapshot_identifier storage_encrypted timezone username`,
			Normal: map[string]func(string) string{"engine": strings.ToLower},
			Checks: checks{
				"identifier":              model.Matches(`^[a-z](-?[0-9a-z])*$`, "begin with a letter, and hold only lower-case letters, digits and single hyphens"),
				"backup_retention_period": model.Between(0, 35),
			},
			Conflicts: []string{"manage_master_user_password password password_wo"},
			Together:  []string{"password_wo password_wo_version", "password_wo_version password_wo"},
		},
		id: "db-$upper", arn: "rds:$region:$account:db:$identifier", name: "identifier", taken: "DBInstanceAlreadyExists", importID: "$identifier",
		given: values{
			"resource_id": "$id", "status": "available", "storage_type": "gp2", "db_subnet_group_name": "default", "network_type": "IPV4",
			"availability_zone": "${region}a", "backup_target": "region", "ca_cert_identifier": "rds-ca-rsa2048-g1",
		},
		local: `allow_major_version_upgrade apply_immediately blue_green_update delete_automated_backups final_snapshot_identifier
			manage_master_user_password password password_wo_version skip_final_snapshot`,
		lacking: "replicate_source_db restore_to_point_in_time s3_import snapshot_identifier",
		needs:   []need{{"vpc_security_group_ids", groupType, "InvalidParameterValue"}},
		check:   checkDatabase, stored: manageMasterSecret,
		remove: func(o *op, database *aws.Object) error {
			if !o.Prior.Bool("skip_final_snapshot") && o.Prior.String("final_snapshot_identifier") == "" {
				return errors.New("final_snapshot_identifier is required when skip_final_snapshot is false")
			}
			if database.Attrs.Bool("deletion_protection") {
				return aws.Refuse("InvalidParameterCombination", "Cannot delete protected DB Instance, please disable deletion protection and try again.")
			}
			return nil
		},
	}
}

func checkDatabase(o *op) error {
	if err := required(o, "allocated_storage", "engine", "username"); err != nil {
		return err
	}
	engine, known := engines[o.Values.String("engine")]
	if !known {
		return model.NotSimulated("the database engine %q", o.Values.String("engine"))
	}
	password := cmp.Or(o.Config.String("password"), o.Config.String("password_wo"))
	if !o.Values.Bool("manage_master_user_password") && (o.Prior == nil || o.Changed("password")) && (len(password) < 8 || strings.ContainsAny(password, `/@" `)) {
		return aws.Refuse("InvalidParameterValue", `The master password needs 8 or more characters, and none of them may be '/', '@', '"' or a space.`)
	}
	vpc := o.Client.DefaultVPC(region(o))
	if name := o.Values.String("db_subnet_group_name"); name != "" && name != "default" {
		group := find(o, "aws_db_subnet_group", name)
		if group == nil {
			return aws.Refuse("DBSubnetGroupNotFoundFault", "DB subnet group '%s' does not exist.", name)
		}
		vpc = find(o, "aws_vpc", group.Attrs.String("vpc_id"))
	}
	if vpc == nil {
		return aws.Refuse("InvalidSubnet", "The database has no VPC. Give it a db_subnet_group_name.")
	}
	o.Values.Fill(values{"port": engine.port, "engine_version": engine.version, "vpc_security_group_ids": vpc.Attrs.Strings("default_security_group_id")})
	// Every database of an account and region shares the middle part, so a replacement keeps its address.
	host := fmt.Sprintf("%s.c9akciq32lab.%s.rds.amazonaws.com", o.Values.String("identifier"), region(o))
	o.Values.Merge(values{"address": host, "endpoint": fmt.Sprint(host, ":", o.Values.Int("port")), "engine_version_actual": o.Values["engine_version"]})
	return checkResize(o.Prior.Int("allocated_storage"), o.Values.Int("allocated_storage"))
}

func manageMasterSecret(o *op, database *aws.Object) error {
	if !o.Values.Bool("manage_master_user_password") || database.Attrs.Has("master_user_secret") {
		return nil
	}
	name := "rds!db-" + o.Sim.UUID()
	arn := o.Client.SecretARN(region(o), name)
	secret, err := o.Client.Put(aws.Object{Type: secretType, ID: arn, Region: region(o), Default: true, Attrs: values{"name": name, "arn": arn}})
	if err != nil {
		return err
	}
	login := fmt.Sprintf(`{"username":%q,"password":%q}`, o.Values.String("username"), o.Sim.Hex(28))
	if _, err := o.Client.PutSecret(secret, "", values{"secret_string": login}); err != nil {
		return err
	}
	return o.Client.Update(database, values{"master_user_secret": []values{{"secret_arn": arn, "secret_status": "active", "kms_key_id": "alias/aws/secretsmanager"}}})
}

func subnetGroup() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{"description": "Managed by Terraform"}, Replace: "name",
			Checks: checks{"name": model.Matches(`^[ .0-9a-z_-]+$`, "hold only lower-case letters, digits, spaces and ._-")},
		},
		id: "$name", arn: "rds:$region:$account:subgrp:$name", name: "name", taken: "DBSubnetGroupAlreadyExists",
		given: values{"supported_network_types": []string{"IPV4"}}, needs: []need{{"subnet_ids", "aws_subnet", "InvalidParameterValue"}},
		usedBy: []use{{"aws_db_instance", "db_subnet_group_name"}}, inUse: "InvalidDBSubnetGroupStateFault",
		check: func(o *op) error {
			zones := map[string]bool{}
			for _, id := range o.Values.Strings("subnet_ids") {
				subnet := find(o, "aws_subnet", id).Attrs
				zones[subnet.String("availability_zone")] = true
				o.Values["vpc_id"] = subnet["vpc_id"]
			}
			if len(zones) < 2 {
				return aws.Refuse("DBSubnetGroupDoesNotCoverEnoughAZs", "The DB subnet group needs subnets in at least two Availability Zones.")
			}
			return nil
		},
	}
}

func table() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{"billing_mode": "PROVISIONED", "ttl.enabled": false}, Replace: "name hash_key range_key local_secondary_index",
			ComputedBlocks: "attribute global_secondary_index global_table_witness point_in_time_recovery server_side_encryption ttl warm_throughput",
			Checks:         checks{"billing_mode": model.OneOf("PROVISIONED PAY_PER_REQUEST"), "attribute.type": model.OneOf("S N B")},
		},
		id: "$name", arn: "dynamodb:$region:$account:table/$name", taken: "ResourceInUseException",
		lacking: "import_table replica restore_source_name restore_source_table_arn restore_backup_arn",
		plan: func(o *op) error {
			if o.Changed("stream_enabled") {
				o.Forget("stream_arn")
			}
			return checkTableKeys(o)
		},
		check: func(o *op) error {
			if o.Values.String("billing_mode") == "PROVISIONED" {
				return required(o, "hash_key", "read_capacity", "write_capacity")
			}
			return required(o, "hash_key")
		},
		remove: func(_ *op, table *aws.Object) error {
			if table.Attrs.Bool("deletion_protection_enabled") {
				return aws.Refuse("ValidationException", "The table is protected against deletion. Disable deletion protection first.")
			}
			return nil
		},
	}
}

func checkTableKeys(o *op) error {
	var keys []string
	for path := range strings.FieldsSeq(`hash_key range_key local_secondary_index.range_key global_secondary_index.hash_key
		global_secondary_index.range_key global_secondary_index.key_schema.attribute_name`) {
		keys = append(keys, o.Config.Find(path)...)
	}
	declared := o.Config.Find("attribute.name")
	slices.Sort(keys)
	slices.Sort(declared)
	keys = slices.Compact(keys)
	if attrs.IsKnown(map[string]any(o.Config)) && !slices.Equal(keys, declared) {
		return fmt.Errorf("all attributes must be indexed, and all indexes must match an attribute: the keys are %q, and the attributes %q", keys, declared)
	}
	return nil
}
