{# The body of a DO block, in PostgreSQL's own dialect. `text` makes a string constant. #}
-- Replaces the result tables. One whose columns stay the same is refilled, so that its grants, its
-- indexes and the views on it stay. Any other is made anew, and its grants and views are moved over.
DECLARE
    target CONSTANT text := {{ text(schema) }};
    mark CONSTANT text := {{ text(mark) }};
    dormant CONSTANT text := {{ text(dormant) }};
    written CONSTANT text[] := ARRAY[{{ tables | map(attribute="name") | map("literal") | join(", ") }}];
    obsolete CONSTANT text[] := ARRAY[{{ obsolete | map("literal") | join(", ") }}]::text[];
    home oid;
    result record;
    entry record;
    place text;
    kind text;
    earlier regclass;
    fresh regclass;
    retired regclass[] := '{}';
    readers jsonb;
    culprits text;
BEGIN
    -- Two runs into one schema publish one after the other.
    PERFORM pg_advisory_xact_lock(hashtextextended(mark || target, 0));
    BEGIN
        IF to_regnamespace(quote_ident(target)) IS NULL THEN
            EXECUTE format('CREATE SCHEMA %I', target);
        END IF;
    EXCEPTION WHEN duplicate_schema THEN
        NULL;
    END;
    home := to_regnamespace(quote_ident(target));

    SELECT string_agg(relname, ', ') INTO culprits FROM pg_class
    WHERE relnamespace = home AND relname = ANY (written)
        AND NOT starts_with(coalesce(obj_description(oid, 'pg_class'), ''), mark);
    IF culprits IS NOT NULL THEN
        RAISE duplicate_table USING MESSAGE = format({{ text(foreign) }}, target, culprits);
    END IF;

    -- The users' views, while their text still has the tables' usual names.
    SELECT jsonb_agg(jsonb_build_object('id', reader.oid::bigint, 'reads', source.oid::bigint, 'ddl', format(
        'CREATE OR REPLACE VIEW %s %s AS %s', reader.oid::regclass,
        'WITH (' || array_to_string(reader.reloptions, ', ') || ')', pg_get_viewdef(reader.oid)
    ))) INTO readers
    FROM (SELECT DISTINCT refobjid, objid FROM pg_depend WHERE classid = 'pg_rewrite'::regclass) AS uses
    JOIN pg_class AS source ON uses.refobjid = source.oid
    JOIN pg_rewrite ON uses.objid = pg_rewrite.oid
    JOIN pg_class AS reader ON pg_rewrite.ev_class = reader.oid
    WHERE source.relnamespace = home AND source.relname = ANY (written) AND reader.relkind = 'v'
        AND NOT (reader.relnamespace = home AND reader.relname = ANY (written));

    FOR result IN SELECT * FROM (VALUES
{% for table in tables %}
        ({{ text(table.name) }}, {{ "TRUE" if table.is_view else "FALSE" }}, {{ text(mark ~ table.comment) }},
         {{ text(table.columns) }}::jsonb,
{{ table.query }}){{ "," if not loop.last else "" }}
{% endfor %}
    ) AS results (name, is_view, comment, column_comments, query) LOOP
        place := format('%I.%I', target, result.name);
        kind := CASE WHEN result.is_view THEN 'VIEW' ELSE 'TABLE' END;
        earlier := to_regclass(place);
        IF earlier IS NOT NULL THEN
            EXECUTE format('CREATE TABLE %I.sqlminer_shape AS %s WITH NO DATA', target, result.query);
            fresh := format('%I.sqlminer_shape', target);
            IF (
                SELECT count(DISTINCT shape) > 1 FROM (
                    SELECT array_agg((attname, atttypid, atttypmod, attcollation)::text ORDER BY attnum) AS shape
                    FROM pg_attribute WHERE attrelid IN (earlier, fresh) AND attnum > 0 GROUP BY attrelid
                ) AS shapes
            ) THEN
                EXECUTE format('ALTER TABLE %s RENAME TO %I', place, 'earlier_sqlminer_' || result.name);
                retired := earlier || retired;
            END IF;
            EXECUTE format('DROP TABLE %s', fresh);
        END IF;

        IF to_regclass(place) IS NULL THEN
            EXECUTE format('CREATE %s %s AS %s', kind, place, result.query);
            FOR entry IN
                SELECT '' AS columns, (aclexplode(relacl)).* FROM pg_class WHERE oid = earlier
                UNION ALL
                SELECT format('(%I)', attname), (aclexplode(attacl)).* FROM pg_attribute
                WHERE attrelid = earlier
                    AND attname IN (SELECT attname FROM pg_attribute WHERE attrelid = place::regclass)
            LOOP
                EXECUTE format(
                    'GRANT %s %s ON %s TO %s %s', entry.privilege_type, entry.columns, place,
                    CASE WHEN entry.grantee = 0 THEN 'PUBLIC' ELSE entry.grantee::regrole::text END,
                    CASE WHEN entry.is_grantable THEN 'WITH GRANT OPTION' END
                );
            END LOOP;
        ELSIF result.is_view THEN
            EXECUTE format('CREATE OR REPLACE VIEW %s AS %s', place, result.query);
        ELSE
            -- Not TRUNCATE, after which a reader with an older snapshot would see no rows at all.
            EXECUTE format('DELETE FROM %s', place);
            EXECUTE format('INSERT INTO %s %s', place, result.query);
        END IF;
        IF NOT result.is_view THEN
            EXECUTE format('ANALYZE %s', place);
        END IF;
        EXECUTE format('COMMENT ON %s %s IS %L', kind, place, result.comment);
        FOR entry IN SELECT * FROM jsonb_each_text(result.column_comments) LOOP
            EXECUTE format('COMMENT ON COLUMN %s.%I IS %L', place, entry.key, entry.value);
        END LOOP;
    END LOOP;

    FOR entry IN
        SELECT DISTINCT id::oid::regclass AS reader, ddl
        FROM jsonb_to_recordset(readers) AS views (id bigint, reads bigint, ddl text)
        WHERE reads::oid = ANY (retired::oid[])
    LOOP
        BEGIN
            EXECUTE entry.ddl;
        EXCEPTION WHEN syntax_error_or_access_rule_violation THEN
            RAISE dependent_objects_still_exist USING MESSAGE = format(
                'This run changes the columns of the results, and the view %s cannot follow (%s). '
                'Drop that view, or choose another schema with --into.', entry.reader, SQLERRM
            );
        END;
    END LOOP;
    FOR entry IN SELECT id, relkind FROM unnest(retired) WITH ORDINALITY AS listed (id, n)
        JOIN pg_class ON id = oid ORDER BY n
    LOOP
        BEGIN
            EXECUTE format('DROP %s %s', CASE entry.relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END, entry.id);
        EXCEPTION WHEN dependent_objects_still_exist THEN
            GET STACKED DIAGNOSTICS culprits = PG_EXCEPTION_DETAIL;
            RAISE dependent_objects_still_exist USING MESSAGE = format(
                'This run changes the columns of the results, but %s. Drop that, or choose another '
                'schema with --into.', replace(culprits, 'earlier_sqlminer_', '')
            );
        END;
    END LOOP;

    -- A table that this run does not have is dropped, or emptied where a grant or a view needs it.
    FOR entry IN
        SELECT oid::regclass AS id, relacl IS NOT NULL OR EXISTS (
            SELECT FROM pg_depend WHERE refobjid = pg_class.oid AND deptype = 'n'
        ) AS is_needed
        FROM pg_class
        WHERE relnamespace = home AND relname = ANY (obsolete) AND relname <> ALL (written)
            AND starts_with(obj_description(oid, 'pg_class'), mark)
    LOOP
        IF entry.is_needed THEN
            EXECUTE format('DELETE FROM %s', entry.id);
            EXECUTE format('COMMENT ON TABLE %s IS %L', entry.id, dormant);
        ELSE
            EXECUTE format('DROP TABLE %s', entry.id);
        END IF;
    END LOOP;
END
