/* The tokens of one statement or directive in, its syntax out. nest.c builds constructs of them.
 *
 * Subscripts, actual arguments, bounds, control lists and distribution formats all parse as
 * "arguments", and semantic analysis says which forms each use allows.
 */
%define api.pure full
%define api.prefix {fortran_}
%define api.location.type {struct extent}
%define parse.error custom
%locations
%parse-param {struct parser *p} {void *scanner}
%lex-param {void *scanner}
%expect 0

%code requires {
#include "hpf/parse/parser.h"
}

%code {
#include "hpf/parse/scanner.h"

#define YYLLOC_DEFAULT(result, parts, n)                                                           \
    ((result) = (struct extent){(n) ? YYRHSLOC(parts, 1).from : YYRHSLOC(parts, 0).to,             \
                                YYRHSLOC(parts, n).to})
#define STMT(extent, ...) syn_stmt(p, extent, (struct syn_stmt){.kind = __VA_ARGS__})
#define ADD(list, item) syn_append(p, list, item)
#define LIST(item) syn_append(p, NULL, item)
#define EMPTY arena_list(p->arena)
#define TEXT(name) ((name) ? (name)->text : NULL)

static void fortran_error(const struct extent *extent, struct parser *p, void *scanner,
                          const char *message);
}

%union {
    int code;
    struct syn *syn;
    struct syn_stmt *stmt;
    GPtrArray *list;
}

%token <syn> T_NAME T_CONSTRUCT_NAME T_INTEGER T_CONSTANT T_SIZE T_FORMAT
%token <syn> T_SIGN '*' '/' T_POWER T_CONCAT T_RELATION T_NOT T_AND T_OR T_EQV T_DEFINED
%token T_OPEN_ARRAY T_CLOSE_ARRAY T_COLONS T_ARROW
%token <code> T_UNIT T_PREFIX T_TYPE_NAME T_ATTRIBUTE T_PLAIN T_INTERFACE T_GROUPS T_END T_DO
%token <code> T_ASSIGN T_LEAVE T_STOP T_RELEASE T_IO T_SHORT_TRANSFER T_SHORT_POSITION
%token T_EXTRINSIC T_FUNCTION T_SUBROUTINE T_ENTRY T_MODULE_PROCEDURE T_TYPE T_ENUMERATOR T_USE
%token T_ONLY T_IMPORT T_IMPLICIT T_IMPLICIT_NONE T_EQUIVALENCE T_DATA
%token T_IF T_ELSE_IF T_THEN T_ELSE T_SELECT T_CASE T_CASE_DEFAULT T_WHERE T_ELSEWHERE T_FORALL
%token T_WHILE T_CONCURRENT T_BLOCK T_ASSOCIATE T_CALL T_CONTINUE T_GOTO T_RETURN T_PAUSE T_ALLOCATE
%token <code> T_ALIGN T_DISTRIBUTE T_MAP_ATTRIBUTE T_RANGE T_SEQUENCE T_END_ADVICE
%token <code> T_HOME T_LOCAL
%token T_WITH T_ONTO T_INDEPENDENT T_NEW T_REDUCTION T_ON T_UNION T_BEGIN T_REFLECT
%token T_INDEX_REUSE T_REMAP T_ASYNC T_ASYNC_WAIT T_NOBUFFER T_TASK_REGION

%type <stmt> statement unit_start specification construct construct_part action assignment directive
%type <stmt> mapping transfer
%type <syn> asynchronous range_attribute
%type <list> sequence_items
%type <syn> prefix suffix type length opt_length attribute entity entity_head implicit_item
%type <syn> group group_name data_set data_value data_constant opt_name condition
%type <syn> expr or_expr and_expr not_expr relation concatenation sum term signed_term factor
%type <syn> signed_factor operand primary designator array opt_expr argument value range star
%type <syn> eqv_expr multiplier format
%type <syn> map_attribute map_entity map_target onto formats clause reduction_kind reduction_item
%type <list> prefixes suffixes attributes entities implicit_items groups group_members sets
%type <list> data_sets data_objects data_values names exprs io_items arguments list opt_list
%type <list> map_attributes map_entities clauses reduction_items designators

%%

start: statement { p->result = $1; }

statement:
    unit_start | specification | construct | construct_part | action | directive
  | T_CONSTRUCT_NAME construct { $$ = $2; $$->construct = $1->text; }

/* ---- Program units ---- */

unit_start:
    prefixes T_UNIT opt_name { $$ = STMT(@$, $2, .attributes = $1, .name = $3); }
  | prefixes T_SUBROUTINE T_NAME opt_list suffixes {
        $$ = STMT(@$, S_SUBROUTINE, .attributes = $1, .name = $3, .args = $4, .items = $5);
    }
  | prefixes T_FUNCTION T_NAME opt_length list suffixes {
        $$ = STMT(@$, S_FUNCTION, .attributes = $1, .name = $3, .expr = $4, .args = $5, .items = $6);
    }
  | T_ENTRY T_NAME opt_list suffixes { $$ = STMT(@$, S_ENTRY, .name = $2, .args = $3, .items = $4); }
  | T_INTERFACE opt_name { $$ = STMT(@$, S_INTERFACE, .code = $1, .name = $2); }
  | T_TYPE T_NAME opt_list { $$ = STMT(@$, S_TYPE, .name = $2, .args = $3); }
  | T_TYPE attributes T_NAME opt_list {
        $$ = STMT(@$, S_TYPE, .attributes = $2, .name = $3, .args = $4);
    }
  | T_PLAIN { $$ = STMT(@$, $1); }
  | T_END opt_name { $$ = STMT(@$, S_END, .code = $1, .construct = TEXT($2)); }

prefixes:
    %empty { $$ = NULL; }
  | prefix prefixes { $$ = ADD($2, $1); }

prefix:
    type
  | T_PREFIX { $$ = syn_attribute(p, @$, $1, NULL); }
  | T_EXTRINSIC list { $$ = syn_attribute(p, @$, SYN_EXTRINSIC, $2); }

suffixes:
    %empty { $$ = NULL; }
  | suffixes suffix { $$ = ADD($1, $2); }

suffix:
    T_NAME list {
        if (!syn_is_name($1, "result") && !syn_is_name($1, "bind")) {
            diag_error(p->diags, $1->span, "expected RESULT or BIND");
            YYERROR;
        }
        $$ = syn_attribute(p, @$, syn_is_name($1, "bind") ? SYN_BIND : SYN_RESULT, $2);
    }

/* ---- Specifications ---- */

specification:
    type entities { $$ = STMT(@$, S_DECLARE, .expr = $1, .items = $2); }
  | type ',' entities { $$ = STMT(@$, S_DECLARE, .expr = $1, .items = $3); }
  | type attributes entities { $$ = STMT(@$, S_DECLARE, .expr = $1, .attributes = $2, .items = $3); }
  | attribute { $$ = STMT(@$, S_DECLARE, .attributes = LIST($1)); }
  | attribute opt_colons entities { $$ = STMT(@$, S_DECLARE, .attributes = LIST($1), .items = $3); }
  | T_ENUMERATOR opt_colons entities { $$ = STMT(@$, S_ENUMERATOR, .items = $3); }
  | T_MODULE_PROCEDURE opt_colons names { $$ = STMT(@$, S_MODULE_PROCEDURE, .items = $3); }
  | use T_NAME { $$ = STMT(@$, S_USE, .name = $2); }
  | use T_NAME ',' arguments { $$ = STMT(@$, S_USE, .name = $2, .items = $4); }
  | use T_NAME T_ONLY { $$ = STMT(@$, S_USE, .name = $2, .code = true); }
  | use T_NAME T_ONLY arguments { $$ = STMT(@$, S_USE, .name = $2, .code = true, .items = $4); }
  | T_IMPORT { $$ = STMT(@$, S_IMPORT); }
  | T_IMPORT opt_colons names { $$ = STMT(@$, S_IMPORT, .items = $3); }
  | T_IMPLICIT_NONE opt_list { $$ = STMT(@$, S_IMPLICIT); }
  | T_IMPLICIT implicit_items { $$ = STMT(@$, S_IMPLICIT, .items = $2); }
  | T_GROUPS groups { $$ = STMT(@$, $1, .items = $2); }
  | T_EQUIVALENCE sets { $$ = STMT(@$, S_EQUIVALENCE, .items = $2); }
  | T_DATA data_sets { $$ = STMT(@$, S_DATA, .items = $2); }
  | T_FORMAT { $$ = STMT(@$, S_FORMAT, .expr = $1); }

use: T_USE opt_colons | T_USE ',' T_ATTRIBUTE T_COLONS

type:
    T_TYPE_NAME opt_list { $$ = syn_list(p, SYN_TYPE, @$, NULL, $2); $$->code = $1; }
  | T_TYPE_NAME length { $$ = syn_list(p, SYN_TYPE, @$, $2, NULL); $$->code = $1; }

length:
    T_SIZE
  | '*' T_INTEGER { $$ = $2; }
  | '*' '(' value ')' { $$ = $3; }

opt_length: %empty { $$ = NULL; } | length

attributes:
    T_COLONS { $$ = NULL; }
  | ',' attribute attributes { $$ = ADD($3, $2); }

attribute: T_ATTRIBUTE opt_list { $$ = syn_attribute(p, @$, $1, $2); }

entities:
    entity { $$ = LIST($1); }
  | entities ',' entity { $$ = ADD($1, $3); }

entity:
    entity_head
  | entity_head codimension
  | entity_head '=' expr { $$->right = $3; }
  | entity_head T_ARROW expr { $$->right = $3; }
  | entity_head '/' data_values '/' {
        $$->right = syn_list(p, SYN_ARRAY, @3, NULL, $3);
        $$->code = SYN_ENTITY_DATA;
    }
  | '/' T_NAME '/' { $$ = syn_named(p, SYN_GROUP, @$, $2, NULL); }

entity_head:
    T_NAME opt_list { $$ = syn_named(p, SYN_ENTITY, @1, $1, NULL); $$->items = $2; }
  | T_NAME list length { $$ = syn_named(p, SYN_ENTITY, @1, $1, $3); $$->items = $2; }
  | T_NAME length opt_list { $$ = syn_named(p, SYN_ENTITY, @1, $1, $2); $$->items = $3; }

implicit_items:
    implicit_item { $$ = LIST($1); }
  | implicit_items ',' implicit_item { $$ = ADD($1, $3); }

implicit_item:
    T_TYPE_NAME opt_length list {
        $$ = syn_list(p, SYN_APPLY, @$, syn_list(p, SYN_TYPE, @1, $2, NULL), $3);
        $$->left->code = $1;
    }
  | T_TYPE_NAME opt_length list list {
        $$ = syn_list(p, SYN_APPLY, @$, syn_list(p, SYN_TYPE, @1, $2, $3), $4);
        $$->left->code = $1;
    }

/* COMMON and NAMELIST. A comma may end a list of members, since one may precede the next group. */
groups:
    group_members opt_comma {
        $$ = LIST(syn_named(p, SYN_GROUP, @1, NULL, NULL));
        syn_at($$, 0)->items = $1;
    }
  | group { $$ = LIST($1); }
  | groups group { $$ = ADD($1, $2); }

group: group_name group_members opt_comma { $$->items = $2; }

group_name:
    '/' opt_name '/' { $$ = syn_named(p, SYN_GROUP, @$, $2, NULL); }
  | T_CONCAT { $$ = syn_named(p, SYN_GROUP, @$, NULL, NULL); }

group_members:
    entity_head { $$ = LIST($1); }
  | group_members ',' entity_head { $$ = ADD($1, $3); }

sets:
    list { $$ = LIST(syn_list(p, SYN_GROUP, @1, NULL, $1)); }
  | sets ',' list { $$ = ADD($1, syn_list(p, SYN_GROUP, @3, NULL, $3)); }

data_sets:
    data_set { $$ = LIST($1); }
  | data_sets opt_comma data_set { $$ = ADD($1, $3); }

data_set:
    data_objects '/' data_values '/' {
        $$ = syn_list(p, SYN_DATA, @$, syn_list(p, SYN_ARRAY, @3, NULL, $3), $1);
    }

data_objects:
    primary { $$ = LIST($1); }
  | data_objects ',' primary { $$ = ADD($1, $3); }

data_values:
    data_value { $$ = LIST($1); }
  | data_values ',' data_value { $$ = ADD($1, $3); }

data_value:
    data_constant
  | primary '*' data_constant { $$ = syn_pair(p, SYN_REPEAT, @$, $1, $3); }

data_constant:
    primary
  | T_SIGN primary { $$ = syn_operation($1, $2, NULL); }

/* ---- Executable statements ---- */

construct:
    T_IF condition T_THEN { $$ = STMT(@$, S_IF, .expr = $2); }
  | T_SELECT condition { $$ = STMT(@$, S_SELECT, .expr = $2); }
  | T_WHERE condition { $$ = STMT(@$, S_WHERE, .expr = $2); }
  | T_FORALL list { $$ = STMT(@$, S_FORALL, .args = $2); }
  | T_DO { $$ = STMT(@$, S_DO, .code = $1); }
  | T_DO T_NAME '=' exprs { $$ = STMT(@$, S_DO, .code = $1, .name = $2, .args = $4); }
  | T_DO T_WHILE condition { $$ = STMT(@$, S_DO, .code = $1, .expr = $3); }
  | T_DO T_CONCURRENT list { $$ = STMT(@$, S_CONCURRENT, .code = $1, .args = $3); }
  | T_BLOCK { $$ = STMT(@$, S_BLOCK); }
  | T_ASSOCIATE list { $$ = STMT(@$, S_ASSOCIATE, .args = $2); }

construct_part:
    T_ELSE_IF condition T_THEN opt_name { $$ = STMT(@$, S_ELSE, .expr = $2, .construct = TEXT($4)); }
  | T_ELSE opt_name { $$ = STMT(@$, S_ELSE, .construct = TEXT($2)); }
  | T_CASE list opt_name { $$ = STMT(@$, S_CASE, .args = $2, .construct = TEXT($3)); }
  | T_CASE_DEFAULT opt_name { $$ = STMT(@$, S_CASE, .construct = TEXT($2)); }
  | T_ELSEWHERE condition opt_name { $$ = STMT(@$, S_ELSEWHERE, .expr = $2, .construct = TEXT($3)); }
  | T_ELSEWHERE opt_name { $$ = STMT(@$, S_ELSEWHERE, .construct = TEXT($2)); }

condition: '(' expr ')' { $$ = $2; }

assignment:
    designator '=' expr { $$ = STMT(@$, S_ASSIGNMENT, .name = $1, .expr = $3); }
  | designator T_ARROW expr { $$ = STMT(@$, S_POINTER_ASSIGNMENT, .name = $1, .expr = $3); }

action:
    assignment
  | T_IF condition action { $$ = STMT(@$, S_IF, .expr = $2, .body = LIST($3)); }
  | T_IF condition T_INTEGER ',' T_INTEGER ',' T_INTEGER {
        $$ = STMT(@$, S_ARITHMETIC_IF, .expr = $2, .args = ADD(ADD(LIST($3), $5), $7));
    }
  | T_WHERE condition assignment { $$ = STMT(@$, S_WHERE, .expr = $2, .body = LIST($3)); }
  | T_FORALL list assignment { $$ = STMT(@$, S_FORALL, .args = $2, .body = LIST($3)); }
  | T_CALL designator { $$ = STMT(@$, S_CALL, .expr = $2); }
  | T_CONTINUE { $$ = STMT(@$, S_CONTINUE); }
  | T_GOTO T_INTEGER { $$ = STMT(@$, S_GOTO, .expr = $2); }
  | T_GOTO list opt_comma expr { $$ = STMT(@$, S_COMPUTED_GOTO, .args = $2, .expr = $4); }
  | T_GOTO T_NAME { $$ = STMT(@$, S_ASSIGNED_GOTO, .name = $2); }
  | T_GOTO T_NAME opt_comma list { $$ = STMT(@$, S_ASSIGNED_GOTO, .name = $2, .args = $4); }
  | T_ASSIGN T_NAME { $$ = STMT(@$, S_ASSIGN, .code = $1, .name = $2); }
  | T_LEAVE opt_name { $$ = STMT(@$, $1, .name = $2); }
  | T_RETURN opt_expr { $$ = STMT(@$, S_RETURN, .expr = $2); }
  | T_STOP opt_expr { $$ = STMT(@$, S_STOP, .code = $1, .expr = $2); }
  | T_PAUSE opt_expr { $$ = STMT(@$, S_PAUSE, .expr = $2); }
  | T_ALLOCATE '(' arguments ')' { $$ = syn_allocate(p, @$, $3); }
  | T_RELEASE '(' arguments ')' { $$ = STMT(@$, $1, .args = $3); }
  | T_IO list { $$ = STMT(@$, S_IO, .code = $1, .args = $2); }
  | T_IO list opt_comma exprs { $$ = STMT(@$, S_IO, .code = $1, .args = $2, .items = $4); }
  | T_SHORT_TRANSFER format io_items {
        $$ = STMT(@$, S_IO, .code = $1, .args = ADD(LIST(syn_new(p, SYN_STAR, @1)), $2), .items = $3);
    }
  | T_SHORT_POSITION expr { $$ = STMT(@$, S_IO, .code = $1, .args = LIST($2)); }

format: expr | star

io_items: %empty { $$ = NULL; } | ',' exprs { $$ = $2; }

/* ---- Directives ---- */

mapping:
    map_attributes T_COLONS map_entities { $$ = STMT(@$, S_MAP, .attributes = $1, .items = $3); }
  | T_MAP_ATTRIBUTE map_entities {
        $$ = STMT(@$, S_MAP, .code = true, .attributes = LIST(syn_attribute(p, @1, $1, NULL)), .items = $2);
    }
  | T_ALIGN map_entities T_WITH map_target {
        $$ = STMT(@$, S_MAP, .code = true, .attributes = LIST(syn_attribute(p, @1, $1, NULL)), .items = $2);
        syn_at($$->attributes, 0)->left = $4;
    }
  | T_DISTRIBUTE map_entities onto {
        $$ = STMT(@$, S_MAP, .code = true, .attributes = LIST(syn_attribute(p, @1, $1, NULL)), .items = $2);
        syn_at($$->attributes, 0)->left = $3;
    }

directive:
    mapping
  | T_RANGE T_NAME sets {
        $$ = STMT(@$, S_MAP, .attributes = LIST(syn_attribute(p, @1, $1, $3)),
                  .items = LIST(syn_named(p, SYN_ENTITY, @2, $2, NULL)));
    }
  | T_SEQUENCE opt_colons sequence_items {
        $$ = STMT(@$, S_MAP, .attributes = LIST(syn_attribute(p, @1, $1, $3)));
    }
  | transfer
  | asynchronous transfer { $$ = $2; $$->expr = $1; }
  | asynchronous { $$ = STMT(@$, S_ADVICE, .code = ADVICE_ASYNCHRONOUS, .expr = $1); }
  | asynchronous T_BEGIN {
        $$ = STMT(@$, S_ADVICE, .code = ADVICE_ASYNCHRONOUS, .expr = $1,
                  .attributes = LIST(syn_attribute(p, @2, SYN_BEGIN, NULL)));
    }
  | T_ASYNC_WAIT '(' argument ')' { $$ = STMT(@$, S_ADVICE, .expr = $3); }
  | T_TASK_REGION {
        $$ = STMT(@$, S_ADVICE, .code = ADVICE_TASK_REGION,
                  .attributes = LIST(syn_attribute(p, @1, SYN_BEGIN, NULL)));
    }
  | T_END_ADVICE { $$ = STMT(@$, S_END_ADVICE, .code = $1); }
  | T_INDEPENDENT opt_list clauses { $$ = STMT(@$, S_INDEPENDENT, .attributes = $3); }
  | clause clauses { $$ = STMT(@$, S_ADVICE, .attributes = ADD($2, $1)); }
  | T_INDEX_REUSE opt_list designators {
        $$ = STMT(@$, S_ADVICE, .attributes = LIST(syn_attribute(p, @$, SYN_INDEX_REUSE, $3)));
    }

transfer:
    T_REMAP mapping { $$ = $2; $$->kind = S_REMAP; $$->span = parser_span(p, @$); }
  | T_REFLECT list { $$ = STMT(@$, S_ADVICE, .attributes = LIST(syn_attribute(p, @$, SYN_REFLECT, $2))); }
  | T_REFLECT designators { $$ = STMT(@$, S_ADVICE, .attributes = LIST(syn_attribute(p, @$, SYN_REFLECT, $2))); }

asynchronous:
    T_ASYNC '(' argument ')' { $$ = $3; }
  | T_ASYNC '(' argument ')' ',' T_NOBUFFER { $$ = $3; }

sequence_items:
    %empty { $$ = NULL; }
  | sequence_items opt_comma T_NAME { $$ = ADD($1, $3); }
  | sequence_items opt_comma group_name { $$ = ADD($1, $3); }

map_attributes:
    map_attribute { $$ = LIST($1); }
  | map_attributes ',' map_attribute { $$ = ADD($1, $3); }
  | map_attributes ',' list { /* a further list of a RANGE */
        $$ = ADD($1, syn_attribute(p, @3, SYN_RANGE_OF, LIST(syn_list(p, SYN_GROUP, @3, NULL, $3))));
    }

map_attribute:
    T_MAP_ATTRIBUTE opt_list { $$ = syn_attribute(p, @$, $1, $2); }
  | T_ALIGN opt_list T_WITH map_target { $$ = syn_attribute(p, @$, $1, $2); $$->left = $4; }
  | T_DISTRIBUTE formats onto { $$ = $2; $$->left = $3; }
  | range_attribute

range_attribute: T_RANGE list { $$ = syn_attribute(p, @$, $1, LIST(syn_list(p, SYN_GROUP, @2, NULL, $2))); }

formats:
    opt_list { $$ = syn_attribute(p, @$, SYN_DISTRIBUTE, $1); }
  | star opt_list { $$ = syn_attribute(p, @$, SYN_DISTRIBUTE, $2); $$->right = $1; }

map_entities:
    map_entity { $$ = LIST($1); }
  | map_entities ',' map_entity { $$ = ADD($1, $3); }

map_entity:
    T_NAME opt_list { $$ = syn_named(p, SYN_ENTITY, @1, $1, NULL); $$->items = $2; }
  | T_NAME '*' opt_list {
        $$ = syn_named(p, SYN_ENTITY, @1, $1, NULL);
        $$->items = $3;
        $$->code = SYN_ENTITY_STARRED;
    }

map_target: designator | '*' designator { $$ = $2; $$->code = SYN_ENTITY_STARRED; }

onto:
    %empty { $$ = NULL; }
  | T_ONTO map_target { $$ = $2; }
  | T_ONTO '*' { $$ = NULL; }

clauses:
    %empty { $$ = NULL; }
  | clauses opt_comma clause { $$ = ADD($1, $3); }

clause:
    T_NEW list { $$ = syn_attribute(p, @$, SYN_NEW, $2); }
  | T_REDUCTION '(' reduction_items ')' { $$ = syn_attribute(p, @$, SYN_REDUCTION, $3); }
  | T_REDUCTION '(' reduction_kind ':' reduction_items ')' {
        $$ = syn_attribute(p, @$, SYN_REDUCTION, $5);
        $$->text = $3->text;
    }
  | T_ON opt_list { $$ = syn_attribute(p, @$, SYN_HOME, $2); }
  | T_LOCAL opt_list { $$ = syn_attribute(p, @$, $1, $2); }
  | T_HOME designator { $$ = syn_attribute(p, @$, $1, LIST($2)); }
  | T_HOME '(' designator ')' { $$ = syn_attribute(p, @$, $1, LIST($3)); }
  | T_HOME '(' designator ',' list ')' { $$ = syn_attribute(p, @$, $1, LIST($3)); }
  | T_UNION { $$ = syn_attribute(p, @$, SYN_HOME, NULL); }
  | T_UNION designator { $$ = syn_attribute(p, @$, SYN_HOME, LIST($2)); }
  | T_BEGIN { $$ = syn_attribute(p, @$, SYN_BEGIN, NULL); }

reduction_kind: T_NAME | T_SIGN | '*' | T_AND | T_OR | T_EQV

reduction_items:
    reduction_item { $$ = LIST($1); }
  | reduction_items ',' reduction_item { $$ = ADD($1, $3); }

reduction_item: T_NAME | T_NAME '/' names '/' { $$->items = $3; }

/* ---- Expressions, from the loosest operator to the tightest ---- */

expr: eqv_expr | expr T_DEFINED eqv_expr { $$ = syn_operation($2, $1, $3); }
eqv_expr: or_expr | eqv_expr T_EQV or_expr { $$ = syn_operation($2, $1, $3); }
or_expr: and_expr | or_expr T_OR and_expr { $$ = syn_operation($2, $1, $3); }
and_expr: not_expr | and_expr T_AND not_expr { $$ = syn_operation($2, $1, $3); }
not_expr: relation | T_NOT not_expr { $$ = syn_operation($1, $2, NULL); }
relation: concatenation | concatenation T_RELATION concatenation { $$ = syn_operation($2, $1, $3); }
concatenation: sum | concatenation T_CONCAT sum { $$ = syn_operation($2, $1, $3); }

/* As in gfortran, a sign may follow another operator. */
sum: signed_term | sum T_SIGN signed_term { $$ = syn_operation($2, $1, $3); }
signed_term: term | T_SIGN signed_term { $$ = syn_operation($1, $2, NULL); }
term: factor | term multiplier signed_factor { $$ = syn_operation($2, $1, $3); }
multiplier: '*' | '/'
signed_factor: factor | T_SIGN signed_factor { $$ = syn_operation($1, $2, NULL); }
factor: operand | operand T_POWER signed_factor { $$ = syn_operation($2, $1, $3); }
operand: primary | T_DEFINED primary { $$ = syn_operation($1, $2, NULL); }

primary:
    designator | T_INTEGER | T_CONSTANT
  | T_CONSTANT '(' range ')' { $$ = syn_list(p, SYN_APPLY, @$, $1, LIST($3)); }
  | '(' arguments ')' { if (!($$ = syn_parenthesised(p, @$, $2))) YYERROR; }
  | T_OPEN_ARRAY array T_CLOSE_ARRAY { $$ = $2; $$->span = parser_span(p, @$); }
  | '[' array ']' { $$ = $2; $$->span = parser_span(p, @$); }

array:
    exprs { $$ = syn_list(p, SYN_ARRAY, @$, NULL, $1); }
  | designator T_COLONS { $$ = syn_list(p, SYN_ARRAY, @$, syn_type_of(p->arena, $1), NULL); }
  | designator T_COLONS exprs { $$ = syn_list(p, SYN_ARRAY, @$, syn_type_of(p->arena, $1), $3); }

designator:
    T_NAME
  | designator list { $$ = syn_list(p, SYN_APPLY, @$, $1, $2); }
  | designator '%' T_NAME { $$ = syn_named(p, SYN_MEMBER, @$, $3, $1); }
  | designator codimension

codimension: '[' { diag_unsupported(p->diags, parser_span(p, @1), "a coarray"); YYERROR; }

argument:
    value
  | T_NAME '=' value { $$ = syn_named(p, SYN_KEYWORD, @$, $1, $3); }
  | T_NAME T_ARROW expr { $$ = syn_named(p, SYN_RENAME, @$, $1, $3); }
  | '*' T_INTEGER { $$ = syn_pair(p, SYN_STAR, @$, $2, NULL); }
  | '%' T_NAME list {
        diag_unsupported(p->diags, parser_span(p, @$), "the argument function %%%s", $2->text);
        $$ = NULL;
        YYERROR;
    }

value: expr | range | star

range:
    opt_expr ':' opt_expr { $$ = syn_range(p, @$, $1, $3, NULL); }
  | opt_expr ':' opt_expr ':' expr { $$ = syn_range(p, @$, $1, $3, $5); }
  | opt_expr T_COLONS value { $$ = syn_range(p, @$, $1, NULL, $3); }
  | opt_expr ':' star { $$ = syn_range(p, @$, $1, $3, NULL); }

star: '*' { $$ = syn_new(p, SYN_STAR, @$); }

/* ---- Lists and options ---- */

list: '(' ')' { $$ = EMPTY; } | '(' arguments ')' { $$ = $2; }
arguments: argument { $$ = LIST($1); } | arguments ',' argument { $$ = ADD($1, $3); }
exprs: expr { $$ = LIST($1); } | exprs ',' expr { $$ = ADD($1, $3); }
names: T_NAME { $$ = LIST($1); } | names ',' T_NAME { $$ = ADD($1, $3); }
designators: designator { $$ = LIST($1); } | designators ',' designator { $$ = ADD($1, $3); }

opt_list: %empty { $$ = NULL; } | list
opt_name: %empty { $$ = NULL; } | T_NAME
opt_expr: %empty { $$ = NULL; } | expr
opt_comma: %empty | ','
opt_colons: %empty | T_COLONS

%%

static void fortran_error(const struct extent *extent, struct parser *p, void *scanner,
                          const char *message)
{
    (void)scanner;
    (void)message;
    diag_error(p->diags, parser_span(p, *extent), "operators and parentheses are nested too deep");
}

/* ", expected 'c'" if that mark is all that could have come, or else nothing. */
static const char *hint(const yypcontext_t *context, struct arena *arena)
{
    yysymbol_kind_t expected = YYSYMBOL_YYEMPTY;

    if (yypcontext_expected_tokens(context, &expected, 1) != 1 || expected == YYSYMBOL_YYEOF)
        return "";
    if (expected == YYSYMBOL_T_NAME)
        return ", expected a name";
    const char *name = yysymbol_name(expected);
    return name[0] == '\'' ? arena_printf(arena, ", expected %s", name) : "";
}

static int yyreport_syntax_error(const yypcontext_t *context, struct parser *p, void *scanner)
{
    struct extent token = *yypcontext_location(context);
    const struct source_stmt *stmt = p->source;

    (void)scanner;
    if (yypcontext_token(context) == YYSYMBOL_YYEOF)
        diag_error(p->diags, source_stmt_span(stmt, stmt->length, stmt->length), "syntax error: %s",
                   p->depth > 0 ? "a parenthesis is not closed" : "the statement is incomplete");
    else
        diag_error(p->diags, parser_span(p, token), "syntax error: unexpected '%.*s'%s",
                   token.to - token.from, stmt->text + token.from, hint(context, p->arena));
    return 0;
}
