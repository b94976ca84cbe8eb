! NAMELIST input and output of scalars, arrays, structures and a distributed array.
! INPUT: &setup count = 3, grid(0,2) = 2.5, title(2:4) = 'xyz', cells(2)%ids = 7, 8,
! INPUT:   field(3:4) = 2*9, phase = (0,1) /
program namelists
  implicit none
  type cell
    integer :: ids(2)
    logical :: is_open
  end type cell
  integer :: count = 1, field(6), status
!HPF$ DISTRIBUTE field(BLOCK)
  real(8) :: grid(0:1,2) = 1
  complex :: phase = 0
  character(len=6) :: title = 'abcdef'
  character(len=40) :: text
  type(cell) :: cells(2) = cell([1, 2], .true.)
  namelist /setup/ count, grid, title, cells, field, phase

  field = 1
  read (*, nml=setup)
  write (*, setup)
  field = field*count + cells(2)%ids(2)
  print *, sum(field)

  text = '&setup count = 5 /'
  read (text, nml=setup)
  text = '&setup unknown = 5 /'
  read (text, nml=setup, iostat=status)
  print *, count, status
end program namelists
