package report

// Code names a kind of finding. Its severity and its explanation stand in internal/codes/codes.txt.
type Code string

// Files and settings.
const (
	InvalidContract   Code = "INVALID_CONTRACT"
	InvalidPolicy     Code = "INVALID_POLICY"
	InvalidConfig     Code = "INVALID_CONFIG"
	InvalidPlan       Code = "INVALID_PLAN"
	PathNotFound      Code = "PATH_NOT_FOUND"
	NoContracts       Code = "NO_CONTRACTS"
	PathUnchecked     Code = "PATH_UNCHECKED"
	PolicyNotUsed     Code = "POLICY_NOT_USED"
	CustomTypeSkipped Code = "CUSTOM_TYPE_SKIPPED"
)

// Likely mistakes in a contract or policy.
const (
	UnknownKey              Code = "UNKNOWN_KEY"
	UnknownValue            Code = "UNKNOWN_VALUE"
	UnknownFieldType        Code = "UNKNOWN_FIELD_TYPE"
	UnknownConstraintType   Code = "UNKNOWN_CONSTRAINT_TYPE"
	UnknownRuleType         Code = "UNKNOWN_RULE_TYPE"
	UnknownPolicyType       Code = "UNKNOWN_POLICY_TYPE"
	UnknownRuleColumn       Code = "UNKNOWN_RULE_COLUMN"
	TypeAlias               Code = "TYPE_ALIAS"
	NeedsQuotes             Code = "NEEDS_QUOTES"
	UnconventionalID        Code = "UNCONVENTIONAL_ID"
	SourceAsOutput          Code = "SOURCE_AS_OUTPUT"
	DuplicateOutputLocation Code = "DUPLICATE_OUTPUT_LOCATION"
	NoFields                Code = "NO_FIELDS"
	RequiredButNullable     Code = "REQUIRED_BUT_NULLABLE"
	ConstraintMisfit        Code = "CONSTRAINT_MISFIT"
	InvertedRange           Code = "INVERTED_RANGE"
	IneffectiveSetting      Code = "INEFFECTIVE_SETTING"
	LongCSVDelimiter        Code = "LONG_CSV_DELIMITER"
	ShadowedType            Code = "SHADOWED_TYPE"
	ODCSMisplacedKey        Code = "ODCS_MISPLACED_KEY"
	ODCSNotMapped           Code = "ODCS_NOT_MAPPED"
)

// Organizational policy.
const (
	OrgPolicyViolation     Code = "ORG_POLICY_VIOLATION"
	TypeGuaranteeViolation Code = "TYPE_GUARANTEE_VIOLATION"
	ExemptionExpiring      Code = "EXEMPTION_EXPIRING"
	ExemptionExpired       Code = "EXEMPTION_EXPIRED"
	ExemptionUnused        Code = "EXEMPTION_UNUSED"
	ControlTableExpired    Code = "CONTROL_TABLE_EXPIRED"
	DuplicatePolicyID      Code = "DUPLICATE_POLICY_ID"
)

// Between contracts.
const (
	RoleConflict        Code = "ROLE_CONFLICT"
	DuplicateContractID Code = "DUPLICATE_CONTRACT_ID"
	DuplicateProducer   Code = "DUPLICATE_PRODUCER"
	InputNotPromised    Code = "INPUT_NOT_PROMISED"
	PinOutdated         Code = "PIN_OUTDATED"
	PinUnknown          Code = "PIN_UNKNOWN"
)

// Recorded plans.
const (
	PlanMissing             Code = "PLAN_MISSING"
	PlanStale               Code = "PLAN_STALE"
	FingerprintStale        Code = "FINGERPRINT_STALE"
	PlanFreshnessUnverified Code = "PLAN_FRESHNESS_UNVERIFIED"
	PlanToolsMoved          Code = "PLAN_TOOLS_MOVED"
	PlanUnexplained         Code = "PLAN_UNEXPLAINED"
	PlanFormatOld           Code = "PLAN_FORMAT_OLD"
	LeftToData              Code = "LEFT_TO_DATA"
	PlanMayDiffer           Code = "PLAN_MAY_DIFFER"
	PlanNodeUnknown         Code = "PLAN_NODE_UNKNOWN"
	UnverifiableWrite       Code = "UNVERIFIABLE_WRITE"
	RuntimeWouldReject      Code = "RUNTIME_WOULD_REJECT"
)

// A plan against its contract.
const (
	MissingInput                     Code = "MISSING_INPUT"
	UndeclaredInput                  Code = "UNDECLARED_INPUT"
	MissingInputField                Code = "MISSING_INPUT_FIELD"
	InputFieldTypeMismatch           Code = "INPUT_FIELD_TYPE_MISMATCH"
	UndeclaredInputColumn            Code = "UNDECLARED_INPUT_COLUMN"
	InputFormatMismatch              Code = "INPUT_FORMAT_MISMATCH"
	InputCSVOptionsMismatch          Code = "INPUT_CSV_OPTIONS_MISMATCH"
	MissingInputCatalogRegistration  Code = "MISSING_INPUT_CATALOG_REGISTRATION"
	InputCatalogMismatch             Code = "INPUT_CATALOG_MISMATCH"
	MissingOutput                    Code = "MISSING_OUTPUT"
	OutputLocationMismatch           Code = "OUTPUT_LOCATION_MISMATCH"
	MissingOutputField               Code = "MISSING_OUTPUT_FIELD"
	OutputFieldTypeMismatch          Code = "OUTPUT_FIELD_TYPE_MISMATCH"
	OutputFieldNullabilityMismatch   Code = "OUTPUT_FIELD_NULLABILITY_MISMATCH"
	UndeclaredOutputColumn           Code = "UNDECLARED_OUTPUT_COLUMN"
	OutputFormatMismatch             Code = "OUTPUT_FORMAT_MISMATCH"
	OutputSaveModeMismatch           Code = "OUTPUT_SAVE_MODE_MISMATCH"
	OutputPartitioningMismatch       Code = "OUTPUT_PARTITIONING_MISMATCH"
	OutputCSVOptionsMismatch         Code = "OUTPUT_CSV_OPTIONS_MISMATCH"
	MissingOutputCatalogRegistration Code = "MISSING_OUTPUT_CATALOG_REGISTRATION"
	OutputCatalogMismatch            Code = "OUTPUT_CATALOG_MISMATCH"
	ProofLost                        Code = "PROOF_LOST"
	DataQualityViolation             Code = "DATA_QUALITY_VIOLATION"
	RoleConsistencyViolation         Code = "ROLE_CONSISTENCY_VIOLATION"
	SensitivityUndeclared            Code = "SENSITIVITY_UNDECLARED"
)

// A contract's rules.
const (
	RuleMergeConditionViolation        Code = "RULE_MERGE_CONDITION_VIOLATION"
	RuleUnconditionalDelete            Code = "RULE_UNCONDITIONAL_DELETE"
	RuleDisallowedUpdateColumn         Code = "RULE_DISALLOWED_UPDATE_COLUMN"
	RuleUnverifiableDML                Code = "RULE_UNVERIFIABLE_DML"
	RuleRequiredGroupByViolation       Code = "RULE_REQUIRED_GROUP_BY_VIOLATION"
	RuleCrossJoinViolation             Code = "RULE_CROSS_JOIN_VIOLATION"
	RuleRequiredJoinColumnsViolation   Code = "RULE_REQUIRED_JOIN_COLUMNS_VIOLATION"
	RuleRequiredFilterColumnsViolation Code = "RULE_REQUIRED_FILTER_COLUMNS_VIOLATION"
	RuleTagFlowViolation               Code = "RULE_TAG_FLOW_VIOLATION"
	RulesUnchecked                     Code = "RULES_UNCHECKED"
	RuleCustomViolation                Code = "RULE_CUSTOM_VIOLATION"
)

// Against the base.
const (
	VersionBumpRequired Code = "VERSION_BUMP_REQUIRED"
	VersionDowngrade    Code = "VERSION_DOWNGRADE"
	ContractRemoved     Code = "CONTRACT_REMOVED"
	BaseUnavailable     Code = "BASE_UNAVAILABLE"
	NotCompared         Code = "NOT_COMPARED"
	PolicyWeakened      Code = "POLICY_WEAKENED"
	ContractWeakened    Code = "CONTRACT_WEAKENED"
)

// Rows.
const (
	DataSchemaMismatch        Code = "DATA_SCHEMA_MISMATCH"
	DataRowViolation          Code = "DATA_ROW_VIOLATION"
	DataServiceLevelViolation Code = "DATA_SERVICE_LEVEL_VIOLATION"
)
