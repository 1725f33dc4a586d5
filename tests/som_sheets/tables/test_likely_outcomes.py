"""Headers of well-known business tables, written from memory, with made-up values.

An entry is header=values; without values it holds measures. A star marks the likely outcomes,
which are model-labelled.
"""

import random

import pytest

from tests.som_sheets.tables.tables import column, measures, of_columns, roles, said

TABLES = {
    "telco": "tenure; Partner=Yes/No; PaperlessBilling=Yes/No; *Churn=Yes/No",
    "telco, long": "Tenure Months; *Churn Label=Yes/No; *Churn Value=0/1; Churn Score; "
    "Churn Reason=Price/Moved/Support; Churn risk notes=none/some",
    "bank churn": "CreditScore; HasCrCard=0/1; IsActiveMember=0/1; Balance; Age; *Exited=0/1",
    "card churn": "*Attrition_Flag=Existing Customer/Attrited Customer; Credit_Limit",
    "call churn": "Account length; International plan=Yes/No; *Churn?=True./False.",
    "bank marketing": "age; default=no/yes/unknown; loan=no/yes; "
    "poutcome=success/failure/nonexistent; *y=no/yes",
    "bank deposits": "balance; default=no/yes; previous outcome=success/failure; *deposit=yes/no",
    "campaign": "Income; AcceptedCmp1=0/1; AcceptedCmp2=0/1; Complain=0/1; *Response=0/1",
    "web shop": "PageValues; ExitRates; Weekend=TRUE/FALSE; *Revenue=TRUE/FALSE",
    "hr attrition": "Age; *Attrition=Yes/No; OverTime=Yes/No; JobLevel=1/2/3/4/5",
    "hr": "satisfaction_level; Work_accident=0/1; *left=0/1; promotion_last_5years=0/1",
    "promotion": "avg_training_score; awards_won?=0/1; *is_promoted=0/1",
    "titanic": "*Survived=0/1; Pclass=1/2/3; class=First/Second/Third; Fare; alone=True/False",
    "card fraud": "V1; V2; Amount; *Class=0/1",
    "payments": "amount; type=CASH_IN/TRANSFER; *isFraud=0/1",
    "card default": "LIMIT_BAL; SEX=1/2; PAY_AMT1; *default.payment.next.month=0/1",
    "credit": "income; balance; student=Yes/No; *default=Yes/No",
    "german credit": "duration; credit_amount; own_telephone=yes/none; *class=good/bad",
    "home credit": "*TARGET=0/1; FLAG_OWN_CAR=Y/N; AMT_CREDIT",
    "loans": "ApplicantIncome; Married=Yes/No; Credit_History=0/1; *Loan_Status=Y/N",
    "leads": "TotalVisits; Do Not Email=Yes/No; Lead Source=Web/Event; *Converted=0/1",
    "ads": "Age; EstimatedSalary; *Purchased=0/1",
    "clicks": "Area Income; Male=0/1; Age; *Clicked on Ad=0/1",
    "test of pages": "group=control/treatment; seconds; *converted=0/1",
    "hotel": "lead_time; *is_canceled=0/1; is_repeated_guest=0/1; previous_cancellations=0/1; adr",
    "pipeline": "Amount; Stage=Demo/Offer/Closed; *Opportunity Result=Won/Loss",
    "crm": "Amount; IsClosed=true/false; *IsWon=true/false",
    "deals": "Value; *Outcome=Won/Lost/Open/Stalled",
    "cross-sell": "Annual_Premium; Previously_Insured=0/1; Vehicle_Damage=Yes/No; *Response=0/1",
    "appointments": "Age; SMS_received=0/1; *No-show=No/Yes",
    "diabetes": "Glucose; BMI; *Outcome=0/1",
    "renewals": "Seats; Auto renewal=Yes/No; Subscribed=Yes/No; *Renewed (Y/N)=Y/N",
    "shop churn": "Spend; Purchased before=Yes/No; *churned_90d=0/1",
    "japanese": "年齢; 購入回数=1/2/3/4; メルマガ登録=あり/なし; *解約フラグ=0/1",
    "japanese deals": "金額; *成約有無=あり/なし",
    "italian": "Reddito; Tempo di risposta=1/2; *Abbandono=Sì/No",
    "german": "Umsatz; Newsletter=ja/nein; *Gekündigt=ja/nein",
    "french": "Revenu; *A résilié=oui/non",
    "spanish": "Edad; *Fuga=0/1",
    "chinese": "年龄; *是否流失=是/否",
    "support": "Cost; Response time=1/2; First response=Yes/No; Escalated=Yes/No",
    "survey": "Age; Response=Agree/Neutral/Disagree; Response type=Web/Phone",
    "questions": "Age; Response 1=Yes/No; Response 2=Yes/No",
    "pixels": "x=0/1; y=0/1; brightness",
    "flights": "price; class=Economy/Business; stops=0/1/2",
    "sales plan": "Revenue; Target=100/200/500; Target market=Youth/Family; Conversion rate",
    "league": "Points; Won=0/1/2/3; Lost=0/1/2/3",
    "accounts": "Revenue=$0/$1; Default currency=EUR/USD; Staff; Left handed=Yes/No",
}


def made_up(entries, rng):
    columns = {}
    for entry in entries.split("; "):
        header, _, values = entry.lstrip("*").partition("=")
        levels = [int(it) if it.isdigit() else it for it in values.split("/")]
        columns[header] = rng.choices(levels, k=80) if values else measures(80, len(columns))
    return columns


@pytest.mark.parametrize("name", TABLES)
def test_likely_outcomes_and_no_others_are_overlays_in_any_order_and_case(name):
    rng = random.Random(name)
    columns = made_up(TABLES[name], rng)
    likely = {it[1:].partition("=")[0] for it in TABLES[name].split("; ") if it[0] == "*"}
    for recase in (str, str.upper, str.lower):
        table = of_columns({recase(it): columns[it] for it in rng.sample([*columns], len(columns))})
        overlays = {each.name for each in table.columns if each.role == "overlay"}
        assert overlays == set(map(recase, likely))
        assert sum("--outcome" in notice for notice in table.notices) == bool(likely)
        assert table.outcome is None


def bank():
    return made_up(TABLES["bank marketing"], random.Random(0))


@pytest.mark.parametrize(
    ("options", "role"),
    [
        ({"overlay": ["y"]}, "overlay"),
        ({"outcome": "y"}, "overlay"),
        ({"ignore": ["y"]}, "ignore"),
        ({"column_settings": [{"column": "y", "role": "category"}]}, "category"),
    ],
)
def test_a_choice_settles_it_without_a_notice_and_changes_no_other_role(options, role):
    table = of_columns(bank(), **options)
    assert roles(table) == roles(of_columns(bank())) | {"y": role}
    assert not said(table.notices, "looks like an outcome")


def test_a_merely_possible_outcome_gives_way_to_the_chosen_one():
    columns = made_up(TABLES["credit"], random.Random(0))
    assert column(of_columns(columns, outcome="balance"), "default").trained


def test_the_only_column_to_train_on_is_trained_on():
    columns = made_up("Churn=Yes/No; Spend", random.Random(0))
    table = of_columns(columns, ignore=["Spend"])
    assert column(table, "Churn").trained
    assert not table.notices
