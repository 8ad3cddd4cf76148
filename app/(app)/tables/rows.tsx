import { Table } from "@/app/_ui/index.ts";

interface RowsProps {
  label: string;
  columns: { key: string; title: string }[];
  rows: string[][];
}

export function Rows({ label, columns, rows }: RowsProps) {
  return (
    <Table label={label}>
      <thead>
        <tr>
          {columns.map(({ key, title }) => (
            <th key={key} scope="col">
              <span className="block text-ink">{title}</span>
              <code className="font-normal">{key}</code>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, position) => (
          // Rows have no identity but their place.
          <tr key={position}>
            {columns.map(({ key }, at) => (
              <td key={key} className="max-w-64 truncate py-1.5">
                {row[at]}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
