! Work arrays, tables and sums inside the loops over columns.
! PROCS: 1 3
! FLAGS: -Werror=replicated
! TOLERANCE: 1e-11
! DUMP cp: kernel at line 58: vectors along x
! DUMP cp: kernel at line 71: vectors along x
! DUMP cp: kernel at line 88: vectors along x
! DUMP c: pragma omp simd reduction
module column
  implicit none
  type material
    real(8) :: weight(0:1)
    logical :: is_solid
  end type
contains
  pure subroutine solve(kappa, c)
    real(8), intent(in) :: kappa(0:)
    real(8), intent(inout) :: c(:)
    real(8) :: upper(size(c)), pivot
    integer :: k
    pivot = 1 + kappa(1)
    c(1) = c(1)/pivot
    do k = 2, size(c)
      upper(k) = -kappa(k-1)/pivot
      pivot = 1 + kappa(k-1) + kappa(k) + kappa(k-1)*upper(k)
      c(k) = (c(k) + kappa(k-1)*c(k-1))/pivot
    end do
    do k = size(c) - 1, 1, -1
      c(k) = c(k) - upper(k+1)*c(k+1)
    end do
  end subroutine
end module

program columns
  use column
  implicit none
  real(8), allocatable :: t(:,:,:), s(:,:), kappa(:), table(:,:)
  integer, allocatable :: id(:,:)
!HPF$ DISTRIBUTE s(*,BLOCK)
!HPF$ ALIGN t(i,j,*) WITH s(i,j)
!HPF$ ALIGN id WITH s
  real(8) :: pair(-1:40,2), a(37,9), q(37), dots(9), one, two
!HPF$ DISTRIBUTE a(*,CYCLIC)
!HPF$ ALIGN dots(j) WITH a(*,j)
  type(material) :: materials(3)
  integer :: n, m, nz, i, j, k
  real(8), external :: dot

  n = 13 + command_argument_count(); m = n - 6; nz = n - 4
  allocate(t(n,m,nz), s(n,m), id(n,m), kappa(0:nz), table(-2:2,3))
  forall (i = 1:n, j = 1:m, k = 1:nz) t(i,j,k) = mod(i*k + 3*j, 7)
  forall (i = 1:n, j = 1:m) id(i,j) = mod(i*i + j, 4)
  forall (i = -2:2, j = 1:3) table(i,j) = i + 10*j
  materials = (/ (material((/ i, 2*i /), i == 2), i = 1, 3) /)
  pair = 0.5d0

  ! Masked, with an allocatable and an automatic work array.
  do j = 1, m
    do i = 1, n
      if (id(i,j) == 0) cycle
      kappa(0) = 0
      do k = 1, nz
        kappa(k) = 1/(1 + t(i,j,k))
      end do
      call solve(kappa, t(i,j,:))
    end do
  end do
  print *, sum(t), t(n,m,1), t(2,3,nz)

  ! The NEW is false for pair(-1,:).
  s = 0
  do j = 1, m
!HPF$ INDEPENDENT, NEW(k, pair)
    do i = 1, n
      do k = 0, nz - 1
        pair(k,1) = pair(k-1,1) + t(i,j,k+1)
        pair(k,2) = 1
        if (pair(k,1) > 9) pair(k,2) = pair(k-1,2)/2
      end do
      do k = 0, nz - 1
        s(i,j) = s(i,j) + pair(k,1)*pair(nz-1-k,2)
      end do
    end do
  end do
  print *, sum(s), s(1,1), s(n,m)

  ! Where id is 0, the subscripts are out of bounds.
  do j = 1, m
    do i = 1, n
      s(i,j) = table(mod(i, 5) - 2, 2)
      if (id(i,j) == 0) cycle
      s(i,j) = s(i,j) + table(id(i,j) - 3, id(i,j))*materials(id(i,j))%weight(mod(i, 2))
      if (materials(id(i,j))%is_solid) s(i,j) = -s(i,j)
    end do
  end do
  print *, sum(s), s(1,1), s(n,m)

  ! Columns that callees take as sequences, and two sums in one loop.
  forall (i = 1:37, j = 1:9) a(i,j) = mod(i*j, 11)
  q = (/ (1d0/i, i = 1, 37) /)
  do j = 1, m
    dots(j) = dot(3*n - 4, q, a(2,j))
  end do
  print *, dots(:m)
  do j = 1, 9
    one = 1; two = 0
    do i = j, 4*m - 2*j
      one = one - a(i,j)
      two = two + a(i+1,j)*q(i)
    end do
    dots(j) = one*two + i
  end do
  print *, dots
  ! These run on into the next column.
  do j = 1, m
    dots(j) = dot(2*n, q, a(20,j))
  end do
  print *, dots(:m)
end program

real(8) function dot(n, x, y)
  real(8) :: x(*), y(*)
  dot = 0
  do i = 1, n
    dot = dot + x(i)*y(i)
  end do
end function
