package awsprovider

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsDBInstance = awsType{
	name:      "aws_db_instance",
	retired:   map[string]int{"name": 5},
	notFound:  "DBInstanceNotFound",
	durations: aws.Durations{Create: 5 * time.Minute, Update: 90 * time.Second, Delete: 3 * time.Minute},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{
				"apply_immediately":            false,
				"auto_minor_version_upgrade":   true,
				"copy_tags_to_snapshot":        false,
				"dedicated_log_volume":         false,
				"delete_automated_backups":     true,
				"monitoring_interval":          0,
				"performance_insights_enabled": false,
				"publicly_accessible":          false,
				"skip_final_snapshot":          false,
			},
			Replace: []string{
				"availability_zone", "backup_target", "character_set_name", "custom_iam_instance_profile",
				"db_name", "engine", "kms_key_id", "nchar_character_set_name", "restore_to_point_in_time",
				"s3_import", "snapshot_identifier", "storage_encrypted", "timezone", "username",
			},
			Normal: map[string]func(string) string{"engine": strings.ToLower},
			Checks: checks{
				"identifier": model.Matches(`^[a-z](-?[0-9a-z])*$`,
					"begin with a letter, and hold only lower-case letters, digits and single hyphens"),
				"backup_retention_period": model.Between(0, 35),
			},
			Conflicts: [][]string{{"manage_master_user_password", "password", "password_wo"}},
			Requires: []model.Requirement{
				{Argument: "password_wo", Needs: "password_wo_version"},
				{Argument: "password_wo_version", Needs: "password_wo"},
			},
		},
		id:  "db-$upper",
		arn: "arn:aws:rds:$region:$account:db:$identifier",
		reported: values{
			"resource_id":          template("$id"),
			"status":               "available",
			"storage_type":         "gp2",
			"db_subnet_group_name": "default",
			"network_type":         "IPV4",
			"availability_zone":    template("${region}a"),
			"backup_target":        "region",
			"ca_cert_identifier":   "rds-ca-rsa2048-g1",
		},
		importID:      "$identifier",
		name:          "identifier",
		duplicateCode: "DBInstanceAlreadyExists",
		local: []string{
			"allow_major_version_upgrade", "apply_immediately", "blue_green_update", "delete_automated_backups",
			"final_snapshot_identifier", "manage_master_user_password", "password", "password_wo_version",
			"skip_final_snapshot",
		},
		notSimulated: []string{"replicate_source_db", "restore_to_point_in_time", "s3_import", "snapshot_identifier"},
		needs: []need{{
			argument: "vpc_security_group_ids",
			typeName: "aws_security_group",
			code:     "InvalidParameterValue",
		}},
		check:        checkDatabase,
		afterWrite:   manageMasterSecret,
		beforeDelete: checkDatabaseDelete,
	},
	describe: &awscli.Listing{
		Command:   "rds describe-db-instances",
		Key:       "DBInstances",
		Selectors: []awscli.Selector{{Option: "db-instance-identifier", Attribute: "identifier"}},
		Fields: awscli.Fields{
			"DBInstanceIdentifier": "identifier",
			"DbiResourceId":        "id",
			"DBInstanceClass":      "instance_class",
			"Engine":               "engine",
			"DBInstanceStatus":     "status",
			"DBName":               "db_name",
			"AllocatedStorage":     "allocated_storage",
		},
		Derived: describeDatabase,
	},
}

// engines holds the port and the default version of each database engine that has a model.
var engines = map[string]struct {
	port    int
	version string
}{"postgres": {5432, "17.6"}, "mysql": {3306, "8.0.43"}, "mariadb": {3306, "11.4.8"}}

func checkDatabaseDelete(o *op, database *aws.Object) error {
	if !o.Prior.Bool("skip_final_snapshot") && o.Prior.String("final_snapshot_identifier") == "" {
		return errors.New("final_snapshot_identifier is required when skip_final_snapshot is false")
	}
	if database.Attrs.Bool("deletion_protection") {
		return aws.Refuse("InvalidParameterCombination",
			"Cannot delete protected DB Instance, please disable deletion protection and try again.")
	}
	return nil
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
	setsPassword := !o.Values.Bool("manage_master_user_password") && (o.Prior == nil || o.Changed("password"))
	if setsPassword && (len(password) < 8 || strings.ContainsAny(password, `/@" `)) {
		return aws.Refuse("InvalidParameterValue",
			`The master password needs 8 or more characters, and none of them may be '/', '@', '"' or a space.`)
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
	o.Values.Fill(values{
		"port":                   engine.port,
		"engine_version":         engine.version,
		"vpc_security_group_ids": vpc.Attrs.Strings("default_security_group_id"),
	})
	// Every database of an account and region shares the middle part, so a replacement keeps its address.
	host := fmt.Sprintf("%s.c9akciq32lab.%s.rds.amazonaws.com", o.Values.String("identifier"), region(o))
	o.Values.Merge(values{
		"address":               host,
		"endpoint":              fmt.Sprint(host, ":", o.Values.Int("port")),
		"engine_version_actual": o.Values["engine_version"],
	})
	return checkResize(o.Prior.Int("allocated_storage"), o.Values.Int("allocated_storage"))
}

func manageMasterSecret(o *op, database *aws.Object) error {
	if !o.Values.Bool("manage_master_user_password") || database.Attrs.Has("master_user_secret") {
		return nil
	}
	name := "rds!db-" + o.Sim.UUID()
	arn := o.Client.SecretARN(region(o), name)
	secret, err := o.Client.Put(aws.Object{
		Type:    "aws_secretsmanager_secret",
		ID:      arn,
		Region:  region(o),
		Default: true,
		Attrs:   values{"name": name, "arn": arn},
	})
	if err != nil {
		return err
	}
	login := fmt.Sprintf(`{"username":%q,"password":%q}`, o.Values.String("username"), o.Sim.Hex(28))
	if _, err := o.Client.PutSecret(secret, "", values{"secret_string": login}); err != nil {
		return err
	}
	block := values{"secret_arn": arn, "secret_status": "active", "kms_key_id": "alias/aws/secretsmanager"}
	return o.Client.Update(database, values{"master_user_secret": []values{block}})
}

func describeDatabase(_ *aws.Cloud, database *aws.Object) awscli.Object {
	return awscli.Object{
		"StorageEncrypted": database.Attrs.Bool("storage_encrypted"),
		"Endpoint":         awscli.Fields{"Address": "address", "Port": "port"}.Of(database.Attrs),
	}
}
