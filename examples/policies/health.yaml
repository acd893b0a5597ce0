# Health records as Synthea's tables and as a FHIR bulk export.
# Clinical codes and their descriptions are public. Who, where and when are not, and nor is anything new.
# Detectors for numbers are left out, since they would take every clinical code for a telephone number.
detect: [email, encoded]
others: secret

csv:
  - files: patients.csv
    public: [HEALTHCARE_EXPENSES, HEALTHCARE_COVERAGE]
  - files: claims.csv
    public: [STATUS1, STATUS2, STATUSP, OUTSTANDING1, OUTSTANDING2, OUTSTANDINGP]
  - files: payer_transitions.csv
    public: [PAYER]
  - files: observations.csv
    public: [CATEGORY, CODE, DESCRIPTION, UNITS, TYPE]  # VALUE may hold an address.
  - public: [CODE, DESCRIPTION]

json:
  public:
    - $.resourceType
    - $.status
    - $.meta.profile
    - $..coding.system
    - $..coding.code
    - $..coding.display
