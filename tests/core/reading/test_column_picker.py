from support.pilot import open_lab
from support.samples import small_rows, write_rows


async def test_the_lab_offers_to_read_a_file_without_a_header(tmp_path):
    async with open_lab(write_rows(tmp_path / "a.csv", small_rows(60), header=None)) as student:
        await student.see("The first row looks like a ticket.*h reads it with no header")
        await student.press("h")
        await student.see("The first row counts as a ticket")
        await student.press("enter", "down", "enter")
        await student.until(lambda: student.lab.plan)
        dataset = student.lab.plan.dataset
        assert len(dataset.train + dataset.valid + dataset.test) == 60
