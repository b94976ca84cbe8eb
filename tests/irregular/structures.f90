! PROCS: 1 3
! FLAGS: -Werror=replicated -O1
! DUMP comm: accumulates into atoms, marked by inspector 1
! DUMP comm: the schedule depends on part of atoms
! DUMP comm: accumulates into peak
! DUMP comm: accumulates into density, marked by inspector 1
! FLAGS: -O0 --check
program structures
  implicit none
  type vector
    integer :: x, y
  end type
  type atom
    integer :: partner
    type(vector) :: at, force
    real(8) :: mass
    integer :: hits(2)
  end type
  integer, parameter :: n = 41, cells = 9
  type(atom) :: atoms(n)
  integer :: place(n), density(0:cells-1), peak(0:cells-1)
!HPF$ DISTRIBUTE (BLOCK) :: atoms, place, density, peak
  integer :: i, j, gap, step

  do i = 1, n
    atoms(i) = atom(mod(i*i, n) + 1, vector(i, -2*i), vector(1, 1), 0.5d0*i, (/ 0, 7 /))
    place(i) = mod(5*i, cells)
  end do
  density = 0
  peak = -5
  do step = 1, 6
    ! Some members are read, and others only added to.
    do i = 1, n
      j = atoms(i)%partner
      gap = atoms(j)%at%x - atoms(i)%at%y
      atoms(i)%force%x = atoms(i)%force%x + gap
      atoms(j)%force%x = atoms(j)%force%x - gap
      atoms(j)%hits(mod(i, 2) + 1) = atoms(j)%hits(mod(i, 2) + 1) + 1
    end do
    ! No directive is needed where the members differ.
    do i = 1, n
      atoms(i)%mass = atoms(i)%mass + atoms(atoms(i)%partner)%force%x
    end do
    atoms%at%x = mod(atoms%at%x + atoms%force%x, 50)
    if (step == 2) atoms%partner = n + 1 - atoms%partner
    if (step == 3) atoms(5)%partner = 40
    if (step == 4) atoms(2:) = atoms(:n-1)
    ! The inspector repeats the move on a copy.
    do i = 1, n
      place(i) = modulo(place(i) + atoms(i)%at%x, cells)
      density(place(i)) = density(place(i)) + 1
      if (atoms(i)%at%x > peak(place(i))) peak(place(i)) = atoms(i)%at%x
    end do
  end do
  print *, atoms, place, density, peak
end program
